-- Runs busted under the interpreter that runs this file, whichever Lua the busted command itself would pick.
require "busted.runner" { standalone = false }
