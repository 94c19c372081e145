std = "max"
max_line_length = 120
exclude_files = { "build" }
files["spec"] = { std = "+busted" }
files["lua/rigid2d/love.lua"] = { read_globals = { "love" } }
files["examples/love"] = { globals = { "love" } }
files["lua/types"] = { unused = false, unused_args = false }
