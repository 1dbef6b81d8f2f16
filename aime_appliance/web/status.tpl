% recorder, arbiter = status.recorder, status.arbiter
<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="refresh" content="3">
<title>Aime: {{status.state}}</title>
<style>
  :root { color-scheme: light dark; font: 17px/1.5 system-ui, sans-serif; }
  body { max-width: 30rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere; }
  header, dt { opacity: .7; }
  h1 { margin: 0 0 1rem; text-transform: capitalize; font-variant-numeric: tabular-nums; }
  h1::before { content: "● "; color: gray; }
  .ready::before { color: seagreen; }
  .recording::before { color: crimson; }
  .paused::before { color: darkorange; }
  .working::before { color: royalblue; }
  .warning { padding: .5rem .8rem; border-left: 4px solid darkorange; background: #ff8c0022; }
  .warning::first-letter { text-transform: uppercase; }
  dl { display: grid; grid-template-columns: max-content 1fr; gap: .4rem 1.5rem; }
  dd { margin: 0; }
</style>
<header>Aime</header>
<main>
  % elapsed = clock(recorder.seconds) if status.state in ("recording", "paused") else ""
  <h1 class="{{status.state}}">{{status.state}} {{elapsed}}</h1>
  % for warning in [*status.warnings, *status.down.values()]:
  <p class="warning">{{warning}}</p>
  % end
  <dl>
    % if recorder:
    <dt>Microphone</dt><dd>{{recorder.microphone or "not connected"}}</dd>
    <dt>Button</dt><dd>{{"connected" if recorder.button else "not connected"}}</dd>
    <dt>Room for</dt><dd>{{f"{recorder.hours_left:,.0f}"}} h of audio</dd>
    % if recorder.stop_reason:
    <dt>Last stop</dt><dd>{{recorder.stop_reason}}</dd>
    % end
    % end
    % if arbiter and arbiter.celsius is not None:
    <dt>Temperature</dt><dd>{{round(arbiter.celsius)}} °C</dd>
    % end
    % for job in status.jobs or []:
    <dt>Item {{job.id}}</dt><dd>{{job.state}}{{"" if job.fraction is None else f", {job.fraction:.0%}"}}</dd>
    % end
  </dl>
</main>
</html>
