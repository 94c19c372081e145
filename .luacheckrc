std = "max"
max_line_length = 120
exclude_files = { "build" }
files["spec"] = { std = "+busted" }
files["lua/rigid2d/love.lua"] = { read_globals = { "love" } }
for _, folder in ipairs { "bench/love", "dist", "examples/love", "spec/dist", "spec/love" } do
  files[folder] = { globals = { "love" } }
end
files["lua/types"] = { unused = false, unused_args = false }
