# The program behind ./run bench --wasm.
rigid2d_add_program(bench_core piles.c)
