// How every formula is handed to KaTeX. The build and the reader's browser both run this file.
globalThis.reviewdigestTypeset = (() => {
  const skipArgument = (context) => (context.consumeArgs(1), "");
  const doubleStruck = (context) => {
    const letters = context.consumeArgs(1)[0].map((token) => token.text).reverse().join("");
    // KaTeX's blackboard font has no digits, and a plain 1 would not read as an indicator.
    return letters === "1" ? "\\html@mathml{1\\mkern-4.5mu\\mathrm{l}}{\\mathbb{1}}" : `\\mathbb{${letters}}`;
  };

  // Commands of LaTeX and its common packages that KaTeX lacks. Never an author's private macro.
  const standard = {
    "\\mbox": "\\text{#1}",
    "\\textsc": "\\text{#1}",
    "\\textsl": "\\textit{#1}",
    "\\textsuperscript": "{}^{\\text{#1}}",
    "\\textsubscript": "{}_{\\text{#1}}",
    "\\ensuremath": "\\TextOrMath{$#1$}{#1}",
    "\\mathbbm": doubleStruck,
    "\\mathds": doubleStruck,
    "\\mathbold": "\\boldsymbol",
    "\\mathbfit": "\\boldsymbol",
    "\\mathup": "\\mathrm",
    "\\mathpzc": "\\mathcal",
    "\\EuScript": "\\mathscr",
    "\\sl": "\\it",
    "\\em": "\\it",
    "\\mit": "\\it",
    "\\sc": "\\rm",
    "\\label": skipArgument,
    "\\vspace": skipArgument,
    "\\ref": "\\text{#1}",
    "\\eqref": "\\text{(#1)}",
    "\\cite": "\\text{[#1]}",
    "\\nicefrac": "{}^{#1}\\!/_{#2}",
    "\\sfrac": "{}^{#1}\\!/_{#2}",
    "\\slashed": "{\\not{#1}}",
    "\\mspace": "\\mskip{#1}",
    "\\lefteqn": "\\mathrlap{#1}",
    "\\eqno": "\\qquad",
    "\\leqno": "\\qquad",
    "\\slash": "/",
    "\\sp": "^",
    "\\sb": "_",
    "\\fint": "\\mathop{\\mathrlap{\\,-}\\!\\int}\\nolimits",
    "\\bigtimes": "\\mathop{\\Large\\times}",
    "\\Bar": "\\bar",
    "\\Hat": "\\hat",
    "\\Tilde": "\\tilde",
    "\\Vec": "\\vec",
    "\\Dot": "\\dot",
    "\\hdots": "\\ldots",
    "\\idotsint": "\\int\\cdots\\int",
    "\\intertext": "\\text{#1}\\\\",
    "\\sideset": "{}#1\\!#3\\nolimits#2",
    "\\DeclareMathOperator": "\\def#1{\\operatorname{#2}}",
    "\\textdegree": "\\degree",
    "\\textmu": "\\TextOrMath{$\\mu$}{\\mu}",
  };
  for (const name of ["xspace", "protect", "boldmath", "unboldmath", "hfill", "hfil", "noindent", "displaybreak", "/", "-"]) {
    standard[`\\${name}`] = "";
  }
  const greek = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau phi chi psi omega";
  for (const name of greek.split(" ")) {
    standard[`\\up${name}`] = `\\${name}`;
  }

  const DEFINES = /\\(?:[gex]?def|let|futurelet|(?:re)?newcommand|providecommand|DeclareMathOperator)(?![A-Za-z])/;
  const MOVES = /\\(?:m?kern|[hm]skip|[hm]space|rule|raisebox|smash|(?:math)?[lrc]lap|[hH]uge)(?![A-Za-z])|(?:\\!\s*){8}|\\\\\[/;
  const MOST_TOKENS = 1e5;
  const MOST_HTML = 2e6;
  const WIDEST_UNBOXED = 18;

  // A macro that repeats its argument grows with each expansion, so it gets few of them.
  function expansions(tex) {
    if (!DEFINES.test(tex)) return 1000;
    const room = MOST_TOKENS / tex.length;
    const uses = (tex.match(/#\d/g) ?? []).length;
    return Math.floor(Math.min(1000, uses > 1 ? Math.log(room) / Math.log(uses) + 10 / uses : room));
  }

  // A line can break between KaTeX's bases, but not inside one.
  function hasWidePart(html) {
    const bases = html.slice(html.indexOf('class="katex-html"')).split('class="katex-base"');
    return bases.some((base) => (base.match(/>[^<\u200b]+/g) ?? []).reduce((sum, run) => sum + run.length - 1, 0) > WIDEST_UNBOXED);
  }

  function refuse({ command }) {
    throw new Error(`${command} is not allowed in a formula`);
  }

  return (tex, display, macros) => {
    const html = katex.renderToString(tex, {
      displayMode: display,
      macros: { ...standard, ...macros }, // a copy, because \gdef writes to it
      strict: "ignore",
      trust: refuse,
      maxSize: 10,
      maxExpand: expansions(tex),
    });
    if (html.length > MOST_HTML) throw new Error("It is too large");
    // A box scrolls what is too wide for a phone, and clips what would cover its neighbours.
    if (display) return `<span class="math-box math-display" tabindex="0">${html}</span>`;
    const boxed = MOVES.test(tex) || DEFINES.test(tex) || (tex.length > WIDEST_UNBOXED && hasWidePart(html));
    return boxed ? `<span class="math-box" tabindex="0">${html}</span>` : html;
  };
})();
