// The board's chart: the lead by round, or where both sides can gain, what each has gained a round.

const CHART_POINTS = 500;
const FEWEST_CHART_ROUNDS = 40;

const RACE_MARKUP = `
  <div id="race" class="panel">
    <p id="lead"></p>
    <svg viewBox="0 -100 1000 200" preserveAspectRatio="none" role="img" aria-labelledby="widest">
      <line x2="1000"/><path class="first"/><path class="second"/>
    </svg>
    <p id="widest"></p>
  </div>`;

/** `board` has the `rules`, the `players` and the `lowest` and `highest` payoffs. */
function drawRace(board, history, played, score) {
  const samples = [];
  for (let at = played, stride = Math.ceil(played / CHART_POINTS); at > 0; at -= stride) {
    samples.push({ at, x: (1000 * at) / Math.max(history.length, FEWEST_CHART_ROUNDS), score: history.at(at - 1).score });
  }
  const { heading, caption, outline } = (board.rules.is_zero_sum ? leadChart : gainsChart)(board, samples, score);
  find("#race").classList.toggle("gains", !board.rules.is_zero_sum);
  find("#lead").replaceChildren(...heading);
  find("#widest").textContent = caption;
  SIDES.forEach((name, side) => find(`#race path.${name}`).setAttribute("d", played ? `M${outline(side).join(" ")}` : ""));
}

function leadChart({ players, highest }, samples, score) {
  const lead = ([first, second]) => first - second;
  const reach = samples.reduce((most, each) => Math.max(most, Math.abs(lead(each.score))), 5 * highest);
  const [gap, leader] = [points(Math.abs(lead(score))), isolated(players[lead(score) > 0 ? 0 : 1], "fit")];
  const height = (side, value) => (-97 * (side ? Math.min : Math.max)(value, 0)) / reach;
  return {
    heading: gap === "0" ? ["Level"] : [`Ahead by ${gap}: `, leader],
    caption: `The lead by round, up to ${points(reach)} either way`,
    outline: (side) => [`${samples[0].x},0`, ...samples.map((each) => `${each.x},${height(side, lead(each.score))}`), "0,0Z"],
  };
}

function gainsChart({ lowest, highest }, samples, score) {
  const height = (mean) => 97 - (194 * (mean - lowest)) / (highest - lowest || 1);
  return {
    heading: [`Together: ${points(score[0] + score[1])}`],
    caption: `Each side's points a round so far, from ${points(lowest)} to ${points(highest)}`,
    outline: (side) => samples.map((each) => `${each.x},${height(each.score[side] / each.at)}`),
  };
}
