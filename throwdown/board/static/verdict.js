// How a match ended, in words. `result` is a match as the results store it: the engine has already named the winner.

function forfeitsOf(result) {
  const forfeits = [];
  for (let forfeit = result.forfeit; forfeit; forfeit = forfeit.also) forfeits.push(forfeit);
  return forfeits;
}

/** Who won, or where both sides can gain, who gained what. */
function verdictParts(rules, result, personPlays) {
  if (!rules.is_zero_sum) {
    const gained = (side) => {
      // A forfeit awards points that no round did.
      const [score, rounds] = [Math.abs(result.score[side]), result.forfeit ? 0 : result.rounds];
      const mean = rounds ? ` (${roughly(score / rounds)} a round)` : "";
      return [isolated(result.players[side]), ` ${result.score[side] < 0 ? "lost" : "gained"} ${points(score)}${mean}`];
    };
    return [...gained(0), ", and ", ...gained(1), "."];
  }
  if (result.winner === null) return [result.forfeit ? "Both forfeit." : "The match is drawn."];
  return personPlays && result.winner === 0 ? ["You win."] : [isolated(result.players[result.winner]), " wins."];
}

/** The same sentence as `reason` in tournament/play/verdict.py. */
function verdictReason(rules, result) {
  const forfeits = forfeitsOf(result).length;
  const lead = Math.abs(result.score[0] - result.score[1]);
  const margin = `A win takes a lead of ${rules.margin}, and the lead was ${points(lead)}.`;
  const short = `Neither reached ${rules.target} in ${counted(result.rounds, "round")}`;
  const reached = Math.max(...result.score) >= rules.target;
  if (forfeits === 2) return "When both forfeit, both lose.";
  if (forfeits && !rules.is_zero_sum) return "After a forfeit, the other side gets what it was likely to earn.";
  if (forfeits && rules.target) return `A forfeit awards the other side the target of ${rules.target}.`;
  if (forfeits && rules.ends_by_chance) return "A forfeit awards the other side the rounds that were to be expected.";
  if (forfeits) return `A forfeit awards the other side the ${counted(rules.rounds - result.rounds, "round")} left.`;
  if (!reached && rules.timeout === "draw") return `${short}.`;
  if (lead === 0) return "The scores are level.";
  if (rules.margin) return margin;
  if (!reached) return `${short}, so the higher score wins.`;
  return rules.target ? `It was a race to ${rules.target}.` : "";
}
