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
    "\\citep": "\\cite",
    "\\citet": "\\cite",
    "\\Arrowvert": "\\Vert",
    "\\buildrel": (context) => `\\stackrel{${source(context.consumeArg(["\\over"]).tokens)}}`,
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
    // A formula's own \newcommand{\norm} must not fail because the name is supplied here.
    "\\newcommand": (context) => {
      const name = context.consumeArg().tokens.map((token) => token.text).join("").trim();
      return `\\providecommand{${name}}{}\\renewcommand{${name}}`;
    },
    "\\textdegree": "\\degree",
    "\\textmu": "\\TextOrMath{$\\mu$}{\\mu}",
  };
  for (const name of ["xspace", "protect", "boldmath", "unboldmath", "hfill", "hfil", "noindent", "displaybreak", "/", "-"]) {
    standard[`\\${name}`] = "";
  }
  const greek = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau phi chi psi omega";
  for (const name of [...greek.split(" "), "varepsilon", "vartheta", "varphi"]) {
    standard[`\\up${name}`] = `\\${name}`;
  }
  for (const name of "Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega".split(" ")) {
    standard[`\\Up${name.toLowerCase()}`] = `\\${name}`;
  }
  // KaTeX has these only in text, and LaTeX takes them in a formula too.
  Object.assign(standard, {
    "\\textless": "<",
    "\\textgreater": ">",
    "\\textunderscore": "\\_",
    "\\textdollar": "\\$",
    "\\textasciitilde": '\\TextOrMath{\\char"7E}{\\sim}',
  });

  // The physics package. Its commands take a star, an order in brackets, and a varying number of arguments.
  const source = (tokens) => tokens.map(({ text }) => (/^\\[A-Za-z]+$/.test(text) ? `${text} ` : text)).reverse().join("");
  const physics = (most, write) => (context) => {
    if (context.future().text === "*") context.popToken();
    let order = "";
    if (context.future().text === "[") {
      context.popToken();
      order = `^{${source(context.consumeArg(["]"]).tokens)}}`;
    }
    const parts = [source(context.consumeArg().tokens)];
    while (parts.length < most && context.future().text === "{" && !parts[0].includes("|")) {
      parts.push(source(context.consumeArg().tokens));
    }
    return write(parts, order);
  };
  const fenced = (left, right, ...parts) => `{\\left${left} ${parts.join("\\middle|")}\\right${right}}`;
  const angled = (...parts) => fenced("\\langle", "\\rangle", ...parts);
  const derivative = (d) => physics(3, ([f, x, y], order) => {
    if (y) return `\\frac{${d}^2 ${f}}{${d} ${x}\\,${d} ${y}}`;
    return x ? `\\frac{${d}${order} ${f}}{${d} {${x}}${order}}` : `\\frac{${d}${order}}{${d} {${f}}${order}}`;
  });
  // Before a group \qty means braces, unless a unit follows, as in siunitx. Before a bracket it only sizes it.
  const quantity = physics(2, ([value, unit]) => (unit ? `${value}\\,\\mathrm{${unit}}` : fenced("\\{", "\\}", value)));
  // Before a bracket or a script, these are an author's own macros, whose meaning is unknown.
  const bars = (bar) => (context) => {
    if ("([_^|".includes(context.future().text)) throw new Error("\\abs and \\norm need an argument in braces");
    return physics(1, ([x]) => fenced(bar, bar, x))(context);
  };
  const differential = physics(1, ([x], order) => `\\mathrm{d}${order}{${x}}`);
  Object.assign(standard, {
    "\\abs": bars("\\vert"),
    "\\norm": bars("\\Vert"),
    "\\order": physics(1, ([x]) => `\\mathcal{O}${fenced("(", ")", x)}`),
    "\\qty": (context) => (context.future().text === "{" ? quantity(context) : ""),
    "\\braket": physics(2, (parts) => angled(...parts)),
    "\\ip": physics(2, (parts) => angled(...parts)),
    "\\ketbra": physics(2, ([a, b = a]) => `${fenced("|", "\\rangle", a)}\\!${fenced("\\langle", "|", b)}`),
    "\\expval": physics(2, ([a, state]) => (state ? angled(state, a, state) : angled(a))),
    "\\mel": physics(3, (parts) => angled(...parts)),
    "\\comm": "\\left[#1,#2\\right]",
    "\\acomm": "\\left\\{#1,#2\\right\\}",
    "\\dd": (context) => (context.future().text === "[" ? differential(context) : "\\mathrm{d}"),
    "\\dv": derivative("\\mathrm{d}"),
    "\\pdv": derivative("\\partial"),
    "\\fdv": derivative("\\delta"),
    "\\grad": "\\nabla",
    "\\curl": "\\nabla\\times",
    "\\laplacian": "\\nabla^2",
    "\\cross": "\\times",
    "\\innerproduct": "\\ip",
    "\\dyad": "\\ketbra",
    "\\outerproduct": "\\ketbra",
    "\\ev": "\\expval",
    "\\expectationvalue": "\\expval",
    "\\matrixel": "\\mel",
    "\\commutator": "\\comm",
    "\\anticommutator": "\\acomm",
  });
  // Without a group, machine learning's papers mean the vectors a, b and u by these.
  const vectors = { "\\vb": "\\mathbf", "\\va": "\\vec", "\\vu": "\\hat" };
  for (const [name, mark] of Object.entries(vectors)) {
    standard[name] = (context) => {
      if (!"{*".includes(context.future().text)) throw new Error(`${name} needs an argument in braces`);
      return physics(1, ([x]) => `${mark}{\\mathbf{${x}}}`)(context);
    };
  }
  for (const name of ["\\Tr", "\\tr", "\\rank", "\\erf", "\\Res", "\\sech", "\\csch"]) {
    standard[name] = `\\operatorname{${name.slice(1)}}`;
  }

  const DEFINES = /\\(?:[gex]?def|let|futurelet|(?:re)?newcommand|providecommand|DeclareMathOperator)(?![A-Za-z])/;
  const MOVES = /\\(?:m?kern|[hm]skip|[hm]space|rule|raisebox|smash|(?:math)?[lrc]lap|[hH]uge)(?![A-Za-z])|(?:\\!\s*){8}|\\\\\[/;
  const MOST_TOKENS = 1e5;
  const MOST_HTML = 2e6;
  const WIDEST_UNBOXED = 9; // ems: a headline's width on the narrowest phone

  // A macro that repeats its argument grows with each expansion, so it gets few of them.
  function expansions(tex) {
    if (!DEFINES.test(tex)) return 1000;
    const room = MOST_TOKENS / tex.length;
    const uses = (tex.match(/#\d/g) ?? []).length;
    return Math.floor(Math.min(1000, uses > 1 ? Math.log(room) / Math.log(uses) + 10 / uses : room));
  }

  const SIZES = [0.5, 0.6, 0.7, 0.8, 0.9, 1, 1.2, 1.44, 1.728, 2.074, 2.488];
  // What KaTeX's stylesheet adds, in ems.
  const PADDINGS = new Map([["nulldelimiter", 0.12], ["boxpad", 0.6], ["x-arrow-pad", 1], ["cd-arrow-pad", 0.85], ["cancel-pad", 0.4]]);
  const ems = (length) => (length?.endsWith("em") ? parseFloat(length) : 0);

  // KaTeX knows a lone glyph's width, but not that of a run which it has joined, nor of a glyph that its fonts lack.
  function textWidth({ text, width }) {
    if (text.length === 1 && width) return width;
    let sum = 0;
    for (const glyph of text) sum += /[mw]|[^\0-\xff]/.test(glyph) ? 1 : /[A-Z]/.test(glyph) ? 0.85 : 0.56;
    return text === "\u200b" ? 0 : sum;
  }

  function scaleOf(classes) {
    const from = classes.find((name) => name.startsWith("reset-size"));
    const to = from && classes.find((name) => /^size\d/.test(name));
    return to ? SIZES[to.slice(4) - 1] / SIZES[from.slice(10) - 1] : 1;
  }

  // How far a node moves the pen, and how far it draws to the left of where it starts, in its parent's ems.
  function measure(node) {
    const { classes = [], style = {}, children = [] } = node;
    const stacked = classes.includes("vlist") || classes.includes("vlist-t");
    let width = node.text ? textWidth(node) + node.italic : 0;
    let overhang = 0;
    for (const child of children) {
      const part = measure(child);
      overhang = Math.max(overhang, part.overhang - (stacked ? 0 : width));
      width = stacked ? Math.max(width, part.width) : width + part.width;
    }
    if (classes.includes("llap") || classes.includes("clap")) {
      overhang += classes.includes("llap") ? width : width / 2;
      width = 0;
    }
    width = Math.max(width, ems(style.width), ems(style.minWidth)) + ems(style.borderRightWidth);
    width += ems(style.marginLeft) + ems(style.marginRight) + ems(style.paddingLeft);
    for (const name of classes) width += PADDINGS.get(name) ?? 0;
    const scale = scaleOf(classes);
    return { width: width * scale, overhang: Math.max(overhang, -width) * scale };
  }

  // A box scrolls what is too wide for a phone, and keeps what is moved by hand off its neighbours.
  function boxed(html, tree, tex, display) {
    // A line can break between KaTeX's bases, but not inside one.
    const line = (display ? tree.children[0] : tree).children.at(-1);
    const widest = line.children.reduce((most, base) => Math.max(most, measure(base).width), 0);
    const moved = MOVES.test(tex) || DEFINES.test(tex);
    if (!display && !moved && widest <= WIDEST_UNBOXED) return html;
    const overhang = moved ? measure(line).overhang : 0;
    const sizes = [];
    if (widest > WIDEST_UNBOXED) sizes.push(`--ems:${Math.ceil(widest)}`);
    if (overhang > 0.1) sizes.push(`--overhang:${overhang.toFixed(1)}`);
    const style = sizes.length ? ` style="${sizes.join(";")}"` : "";
    return `<span class="math-box${display ? " math-display" : ""}" tabindex="0"${style}>${html}</span>`;
  }

  // The stylesheet cannot read a colour that it overrides, so each is repeated in a property. It keeps the hue.
  const PROPERTIES = { "": "--math-ink", "background-": "--math-fill", "border-": "--math-frame" };
  const COLOUR = /\b(background-|border-|)color:(?!transparent)([#\w]+)/g;
  function withNamedColours(html) {
    if (!html.includes("color:")) return html;
    return html.replace(/ style="[^"]*"/g, (style) =>
      style.replace(COLOUR, (declaration, part, colour) => `${declaration};${PROPERTIES[part]}:${colour}`));
  }

  // A smashed part has no height, so its box would cut it off. It keeps its height instead.
  function unsmash(context) {
    if (context.future().text === "[") context.consumeArg(["]"]);
    return "";
  }

  // Once, as KaTeX's extensions do. To hand them over with each formula would take a fifth of its time.
  for (const [name, body] of Object.entries({ ...standard, "\\smash": unsmash })) katex.__defineMacro(name, body);

  // Formulas are a third of a site, so their markup loses what no reader could see.
  const NEEDLESS = [
    / xmlns="[^"]*"/g,
    / mtight(?=")| class="m(?:bin|rel|open|close|punct|inner)(?: mtight)?"/g, // KaTeX's stylesheet has no rule for these
    / class="mspace"(?= style="margin-right)/g,
  ];

  /** To a thousandth of an em, and without needless signs. */
  function shortStyle(style) {
    return style.replaceAll("margin-left:0em;", "").replace(/(\.\d{3})\dem/g, "$1em").replace(/(:-?)0\./g, "$1.").replace(/;"$/, '"');
  }

  // A lone sign needs no element, unless it is a row of a stack, which follows a strut.
  const LONE_SIGN = /<span class="m(?<!pstrut" style="[^"]*"><\/span><span class="m)(?:bin|rel|open|close|punct)(?: mtight)?">([^<]+)<\/span>/g;

  /** KaTeX escapes the quotation marks in a formula's own text, so only attributes can match. */
  function shortened(html) {
    html = html.replace(LONE_SIGN, "$1");
    for (const pattern of NEEDLESS) html = html.replace(pattern, "");
    return html.replace(/ style="[^"]*"/g, shortStyle).replace(/="(?!katex")([\w.:;/-]+)"(?!\/)/g, "=$1");
  }

  function refuse({ command }) {
    throw new Error(`${command} is not allowed in a formula`);
  }

  return (tex, display, macros) => {
    // renderToString is this tree's markup. The tree also has the sizes.
    const tree = katex.__renderToDomTree(tex, {
      displayMode: display,
      macros: { ...macros }, // a copy, because \gdef writes to it
      strict: "ignore",
      trust: refuse,
      maxSize: 10,
      maxExpand: expansions(tex),
    });
    const html = shortened(withNamedColours(tree.toMarkup()));
    if (html.length > MOST_HTML) throw new Error("It is too large");
    return boxed(html, tree, tex, display);
  };
})();
