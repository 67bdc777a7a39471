"use strict";

const findings = [...document.querySelectorAll(".finding, #more li")];

// Shows the findings that contain every word.
document.getElementById("filter")?.addEventListener("input", (event) => {
  const words = event.target.value.toLowerCase().split(/\s+/).filter(Boolean);
  for (const finding of findings) {
    const text = finding.textContent.toLowerCase();
    finding.hidden = !words.every((word) => text.includes(word));
  }
  const shown = findings.filter((finding) => !finding.hidden).length;
  document.getElementById("shown").textContent = words.length ? `Showing ${shown} of ${findings.length}.` : "";
});

function openLinkedFinding() {
  document.getElementById(location.hash.slice(1))?.setAttribute("open", "");
}
addEventListener("hashchange", openLinkedFinding);
openLinkedFinding();
