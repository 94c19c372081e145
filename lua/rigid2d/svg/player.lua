-- A web page around an animated SVG, with controls that drive the SVG's own clock.
local text = require "rigid2d.svg.text"

local PAGE = [[
<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{{title}}</title>
<style>
body { margin: 0; min-height: 100vh; display: grid; place-items: center; background: #0e1117; color: #d5dae3 }
main { width: min({{width}}px, 100vw - 24px); font: 14px system-ui, sans-serif }
svg { display: block; width: 100%; height: auto; max-height: calc(100vh - 80px); border-radius: 8px }
nav { display: flex; gap: 8px; align-items: center; margin-top: 12px }
button { font: inherit; color: inherit; background: #2a3140; border: 0; border-radius: 6px; padding: 8px 12px }
button:hover { background: #39425a; cursor: pointer }
#play { width: 5em }
input { flex: 1; min-width: 0; accent-color: #5cb8e6 }
output { min-width: 9em; text-align: right; font-variant-numeric: tabular-nums }
</style>
<main>
{{svg}}<nav>
<button id="play" title="Space">Pause</button>
<button id="back" title="Left arrow" aria-label="Previous frame">&minus;1</button>
<button id="forward" title="Right arrow" aria-label="Next frame">+1</button>
<input id="scrub" type="range" min="0" max="{{last}}" value="0" aria-label="Frame">
<output id="clock"></output>
</nav>
</main>
<script>
const frames = {{last}} + 1, frameTime = {{duration}} / frames;
const svg = document.querySelector("svg");
const [play, back, forward, scrub, clock] = document.querySelectorAll("nav > *");
let playing = true, frame = 0;

function show(index) {
  frame = (index + frames) % frames;
  scrub.value = frame;
  clock.value = `${frame + 1} / ${frames} \u00b7 ${(frame * frameTime).toFixed(2)} s`;
}
function pauseAt(index) {
  playing = false;
  play.textContent = "Play";
  show(index);
  svg.pauseAnimations();
  svg.setCurrentTime(frame * frameTime);
}
function toggle() {
  if (playing) return pauseAt(frame);
  playing = true;
  play.textContent = "Pause";
  svg.unpauseAnimations();
}
function follow() {
  if (playing) show(Math.round(svg.getCurrentTime() / frameTime));
  requestAnimationFrame(follow);
}

play.onclick = toggle;
back.onclick = () => pauseAt(frame - 1);
forward.onclick = () => pauseAt(frame + 1);
scrub.oninput = () => pauseAt(scrub.valueAsNumber);
onkeydown = (event) => {
  const button = { " ": play, ArrowLeft: back, ArrowRight: forward }[event.key];
  if (!button || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  button.click();
};
follow();
</script>
</html>
]]

---@param svg string
---@param frames integer
---@param settings rigid2d.svg.Settings
---@return string
return function(svg, frames, settings)
  return (
    PAGE:gsub("{{([a-z]+)}}", {
      svg = svg,
      title = text.escape(settings.title or "rigid2d"),
      width = ("%d"):format(settings.width),
      last = ("%d"):format(frames - 1),
      duration = text.decimal(frames / settings.fps, 6),
    })
  )
end
