-- Writes the C that lets declarations_test.c call every function of the public headers.
-- usage: lua list_declarations.lua OUTPUT HEADER...

local MAX_FUNCTIONS_PER_COMMENT = 3

--- Each function's name, result, parameters, and whether it is exported and explained.
local function read_declarations(text, declarations)
  -- A comment becomes @ where it starts a line, and $ where it follows code. A section's heading explains nothing.
  text = text:gsub("/%* %-%-%-%-.-%*/", ""):gsub("\n */%*.-%*/", "\n@"):gsub("/%*.-%*/", "$")
  local uses_left = 0
  for before, statement, after in text:gmatch "(%s*)([^;]*);( *%$?)" do
    local lead, result, name, list = (before .. statement):match "^(.*)\n(%a[%w_ ]*[ *])(r2_[%w_]+)(%b())$"
    if not name or result:find "^typedef" then
      uses_left = 0
    else
      uses_left = lead:find "@$" and MAX_FUNCTIONS_PER_COMMENT or lead == "" and uses_left or 0
      local parameters = {}
      for parameter in list:sub(2, -2):gmatch "[^,]+" do
        local kind, parameter_name = parameter:match "^%s*(.-[ *])([%w_]+)$"
        if kind then parameters[#parameters + 1] = { type = kind:gsub(" $", ""), name = parameter_name } end
      end
      declarations[#declarations + 1] = {
        name = name,
        result = result:gsub("^R2_API ", ""):gsub(" $", ""),
        parameters = parameters,
        is_exported = result:find "^R2_API " ~= nil,
        is_explained = uses_left > 0 or after:find "%$" ~= nil,
      }
      uses_left = uses_left - 1
    end
  end
end

--- A C function that makes the call. It fetches the arguments in order, which a call's own list would not.
local function caller(declaration)
  local lines, names = { ("static r2_status call_%s(Trial *trial) {"):format(declaration.name) }, {}
  for i, parameter in ipairs(declaration.parameters) do
    names[i] = parameter.name
    lines[#lines + 1] = ('  %s %s = ARGUMENT(%s, "%s");'):format(parameter.type, names[i], parameter.type, names[i])
  end
  local ending = declaration.result == "r2_status" and "  return %s(%s);" or "  %s(%s);\n  return R2_OK;"
  lines[#lines + 1] = "  begin_call(trial);"
  lines[#lines + 1] = ending:format(declaration.name, table.concat(names, ", "))
  return table.concat(lines, "\n") .. "\n}\n"
end

local declarations = {}
for i = 2, #arg do
  local header = assert(io.open(arg[i]))
  read_declarations(header:read "*a", declarations)
  header:close()
end

local output = assert(io.open(arg[1], "w"))
for _, declaration in ipairs(declarations) do
  output:write(caller(declaration))
end
output:write "static const Declaration declarations[] = {\n"
for _, d in ipairs(declarations) do
  output:write(
    ('  {"%s", call_%s, %s, %s},\n'):format(d.name, d.name, tostring(d.is_exported), tostring(d.is_explained))
  )
end
output:write "};\n"
output:close()
