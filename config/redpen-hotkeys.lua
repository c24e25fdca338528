-- Native OBS hotkeys for Red Pen. Add this file under Tools > Scripts, then bind keys under Settings > Hotkeys.
--
-- OBS runs scripts on the threads that draw the stream, so nothing here may wait. A key only queues a
-- request, and each frame moves it along on a non-blocking socket. No program is started.

local obs = obslua
local ffi = require("ffi")

local ACTIONS = {
  { "next", "select the next check" },
  { "previous", "select the previous check" },
  { "take", "take the selected check to air" },
  { "reject", "reject the selected check" },
  { "clear", "clear the card" },
  { "panic", "panic (blank at once and hold the queue)" },
}
local DEFAULT_PORT = 8765
local PATIENCE_S = 2
local MAX_WAITING = 16

-- Sockets

local WINDOWS, LINUX = ffi.os == "Windows", ffi.os == "Linux"
local AF_INET, SOCK_STREAM = 2, 1
local FIONBIO = LINUX and 0x5421 or 0x8004667E
local MSG_NOSIGNAL = LINUX and 0x4000 or 0
local BSD_SOL_SOCKET, BSD_SO_NOSIGPIPE = 0xFFFF, 0x1022

ffi.cdef(WINDOWS and [[
  int WSAStartup(uint16_t version, void *data);
  intptr_t socket(int family, int type, int protocol);
  int ioctlsocket(intptr_t fd, uint32_t request, int *value);
  int connect(intptr_t fd, const void *address, int size);
  int send(intptr_t fd, const char *data, int size, int flags);
  int recv(intptr_t fd, char *data, int size, int flags);
  int closesocket(intptr_t fd);
]] or [[
  int socket(int family, int type, int protocol);
  int ioctl(int fd, unsigned long request, ...);
  int setsockopt(int fd, int level, int name, const void *value, uint32_t size);
  int connect(int fd, const void *address, uint32_t size);
  intptr_t send(int fd, const char *data, size_t size, int flags);
  intptr_t recv(int fd, char *data, size_t size, int flags);
  int close(int fd);
]])

local net = WINDOWS and ffi.load("ws2_32") or ffi.C
local close = WINDOWS and net.closesocket or net.close
local ioctl = WINDOWS and net.ioctlsocket or net.ioctl
local buffer = ffi.new("char[1024]")
if WINDOWS then net.WSAStartup(0x0202, buffer) end

-- Starts to connect, and returns the socket or nil.
local function dial(server)
  local fd, on = net.socket(AF_INET, SOCK_STREAM, 0), ffi.new("int[1]", 1)
  if fd < 0 then return nil end
  if ioctl(fd, FIONBIO, on) ~= 0 then
    close(fd)
    return nil
  end
  local address = ffi.new("uint8_t[16]", { AF_INET, 0, math.floor(server.port / 256), server.port % 256, unpack(server.ip) })
  if not (WINDOWS or LINUX) then -- macOS and the BSDs begin an address with its length.
    address[0], address[1] = 16, AF_INET
    net.setsockopt(fd, BSD_SOL_SOCKET, BSD_SO_NOSIGPIPE, on, 4)
  end
  net.connect(fd, address, 16)
  return fd
end

-- Requests, one at a time, so that "next" then "take" arrive in that order

local server, token = nil, ""
local waiting, current = {}, nil

-- A warning would open the script log over the producer's screen.
local function note(text) obs.script_log(obs.LOG_INFO, text) end
local function now() return obs.os_gettime_ns() / 1e9 end

local function hang_up()
  if current and current.fd then close(current.fd) end
  current = nil
end

local function begin(press)
  local request = "GET /api/remote/%s?token=%s HTTP/1.1\r\nHost: %s\r\nConnection: close\r\n\r\n"
  press.unsent, press.reply = request:format(press.action, token, server.host), ""
  press.fd = dial(server)
  return press
end

-- Sends and reads what can be without waiting. Returns the status code once it has come.
local function advance(press)
  if not press.fd then return nil end
  if press.unsent ~= "" then
    local sent = tonumber(net.send(press.fd, press.unsent, #press.unsent, MSG_NOSIGNAL))
    press.unsent = press.unsent:sub(math.max(sent, 0) + 1)
    return nil
  end
  local size = tonumber(net.recv(press.fd, buffer, 1024, 0))
  press.reply = (press.reply .. ffi.string(buffer, math.max(size, 0))):sub(1, 1024)
  return tonumber(press.reply:match("^HTTP/%S+ (%d%d%d)"))
end

local function pump()
  current = current or (server and waiting[1] and begin(table.remove(waiting, 1)))
  if not current then return end
  if now() > current.deadline then
    note(current.action .. ": Red Pen did not answer. Check that it is running, and the address.")
    waiting = {} -- A "take" after a lost "next" would air the wrong card.
    return hang_up()
  end
  local status = advance(current)
  if status == 401 or status == 403 then
    note(current.action .. ": Red Pen refused the token. Copy it again from the panel's link.")
  elseif status and status >= 300 then
    note(current.action .. ": Red Pen could not do that now (" .. status .. ").")
  end
  if status then hang_up() end
end

local function press(action)
  if not server then
    return note(action .. ": the address must look like 127.0.0.1:8765, with numbers and no name.")
  end
  if action == "panic" then
    waiting = {}
    hang_up()
  end
  if #waiting < MAX_WAITING then table.insert(waiting, { action = action, deadline = now() + PATIENCE_S }) end
  pump()
end

-- Takes "127.0.0.1:8765" or a whole link. A name would need a look-up, which blocks.
local function parse(address)
  local plain = address:lower():gsub("^%s*", ""):gsub("^http://", ""):gsub("^localhost", "127.0.0.1")
  local a, b, c, d, port = plain:match("^(%d+)%.(%d+)%.(%d+)%.(%d+):?(%d*)")
  if not a then return nil end
  local ip = { tonumber(a), tonumber(b), tonumber(c), tonumber(d) }
  port = tonumber(port) or DEFAULT_PORT
  if math.max(unpack(ip)) > 255 or port > 65535 then return nil end
  return { ip = ip, port = port, host = table.concat(ip, ".") .. ":" .. port }
end

-- What OBS calls

local hotkeys = {}

function script_description()
  return "Hotkeys for Red Pen. Paste the panel's link, as Red Pen prints it, into Token. "
    .. "Then bind the keys under Settings > Hotkeys."
end

function script_properties()
  local properties = obs.obs_properties_create()
  obs.obs_properties_add_text(properties, "address", "Address", obs.OBS_TEXT_DEFAULT)
  obs.obs_properties_add_text(properties, "token", "Token", obs.OBS_TEXT_PASSWORD)
  return properties
end

function script_defaults(settings)
  obs.obs_data_set_default_string(settings, "address", "127.0.0.1:" .. DEFAULT_PORT)
end

function script_update(settings)
  server = parse(obs.obs_data_get_string(settings, "address"))
  local typed = obs.obs_data_get_string(settings, "token"):match("^%s*(.-)%s*$")
  local function escape(character) return ("%%%02X"):format(character:byte()) end
  token = typed:match("[?&#]token=([%w%%._~+-]+)") or typed:gsub("[^%w._~-]", escape)
end

function script_load(settings)
  for _, entry in ipairs(ACTIONS) do
    local action, name = entry[1], "redpen_" .. entry[1]
    hotkeys[name] = obs.obs_hotkey_register_frontend(name, "Red Pen: " .. entry[2], function(pressed)
      if pressed then press(action) end
    end)
    local keys = obs.obs_data_get_array(settings, name)
    obs.obs_hotkey_load(hotkeys[name], keys)
    obs.obs_data_array_release(keys)
  end
end

function script_save(settings)
  for name, hotkey in pairs(hotkeys) do
    local keys = obs.obs_hotkey_save(hotkey)
    obs.obs_data_set_array(settings, name, keys)
    obs.obs_data_array_release(keys)
  end
end

script_tick = pump
script_unload = hang_up
