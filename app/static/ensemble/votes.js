// Each member's vote on the row being predicted, or what it adds.

import { html, nothing } from "lit-html";
import { openMember } from "treestep/ensemble/members";
import { count, rich } from "treestep/format";
import { swatch } from "treestep/palette";

/** The newest comes first, since that is the one that the step adds. @param {Explorer} explorer @param {Vote[]} votes */
export function voteList(explorer, votes) {
  const { classes } = explorer.state.scene;
  /** @param {Vote} vote */
  const item = ({ member, answer, text }) =>
    html`<li><button type="button" class="quiet" title="Follow the row down this tree"
        @click=${() => openMember(explorer, member, Infinity)}>Tree ${count(member)}</button>
      <span>${typeof answer === "string" ? swatch(classes.indexOf(answer)) : nothing} ${rich(text)}</span></li>`;
  return html`<ul class="votes">${votes.toReversed().map(item)}</ul>`;
}
