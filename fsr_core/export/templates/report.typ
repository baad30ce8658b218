// The report arrives as JSON, and its strings are only ever shown, so none can act as markup or code.
#let report = json(bytes(sys.inputs.data))
#let language = report.labels.code

#let look = report.look
#let memo = report.memo
#let dark = rgb(look.dark)
#let accent = rgb(look.accent)
#let ink = rgb("#1f2630")
#let grey = rgb("#5d6875")
#let hairline = 0.4pt + rgb("#ccd3dc")
#let tint = accent.lighten(93%)
#let on-dark = accent.lighten(75%)
#let margin = (x: look.margin * 1pt, top: if memo { 2cm } else { 2.4cm }, bottom: if memo { 2.2cm } else { 2.6cm })

#let is-cjk = language in ("zh", "ja", "ko")
#let cjk-font = "Noto Sans CJK " + (ja: "JP", ko: "KR").at(language, default: "SC")
#let family(name) = (if language in ("zh", "ja") { (name: name, covers: "latin-in-cjk") } else { name }, cjk-font)
// The package's only Arabic letters are those of a typewriter font, so a system's are taken first.
#let arabic = ("Noto Sans Arabic", "Segoe UI", "Geeza Pro", "DejaVu Sans").map(name => (name: name, covers: regex("\p{scx=Arabic}")))
#let sans = family("Source Sans Pro") + ("Libertinus Serif", ..arabic, "DejaVu Sans Mono")
#let display = if is-cjk { sans } else { family("Libertinus Serif") + arabic }
#let leading = if is-cjk { 0.9em } else if memo { 0.62em } else { 0.76em }

// The CJK font has one weight, so its bold is an outline.
#let bold(body) = {
  set text(weight: "semibold")
  show regex("[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}ー]+"): it => context text(weight: "regular", stroke: 0.026em + text.fill, it)
  body
}

// A word too long for its line may break anywhere. typst breaks a URL by itself.
#let breakable(string) = string.replace(
  regex("[!-~]{32,}"),
  long => if "://" in long.text { long.text } else { long.text.clusters().join(sym.zws) },
)

#let words(string) = if language in ("zh", "ja") {
  breakable(string.replace(regex("\"([^\"]*)\""), pair => "“" + pair.captures.first() + "”"))
} else if report.rtl { breakable(string) } else {
  show regex("[\"']"): it => smartquote(double: it.text == "\"")
  breakable(string)
}

#let joined(..parts) = parts.pos().filter(part => part != "").join(" · ", default: "")
#let direction(is-rtl) = if is-rtl { rtl } else { ltr }
// A rule down the side on which the lines start.
#let ruled(is-rtl, stroke, body) = {
  let side = if is-rtl { "right" } else { "left" }
  block(stroke: ((side): stroke), inset: ((side): 11pt, y: 3pt), width: 100%, body)
}

// The number leads to the reference, and the page to that page of a public document.
#let marker(cited) = {
  let one(it) = if it == none { "?" } else {
    link(label("reference-" + str(it.number)), str(it.number))
    let pages = it.pages.replace(" ", "\u{202f}")
    if pages != "" { ",\u{202f}" + if it.url == "" { pages } else { link(it.url, pages) } }
  }
  set text(fill: accent, weight: "regular", style: "normal")
  let (open, close) = (if report.rtl { "\u{2067}" } else { "\u{2066}" }, "\u{2069}")
  sym.wj + super(typographic: false, size: 0.7em, baseline: -0.3em, "\u{202f}" + open + "[" + cited.map(one).join("; ") + "]" + close)
}

#let grid-of(node, inside) = {
  let (header, ..rows) = node.children
  let aligned = header.children.map(cell => if cell.numeric or node.rtl { right } else { left })
  set text(size: node.size * 1pt, number-width: "tabular")
  set par(justify: false, leading: calc.max(leading - 0.2em, 0.5em))
  // A marker may go under its figure.
  show sym.wj: sym.zws
  let inside = cell => text(dir: direction(cell.rtl), inside(cell))
  let headed = header.children.any(cell => cell.children.len() > 0)
  let body = table(
    columns: node.shares.map(share => share * 1fr),
    align: (x, y) => aligned.at(x) + if headed and y == 0 { bottom } else { top },
    inset: (x: 0.55em, y: if memo { 0.5em } else { 0.65em }),
    stroke: (_, y) => (bottom: hairline),
    fill: (_, y) => if headed and y == 0 { dark },
    ..if headed {
      (table.header(..header.children.map(cell => {
        show super: set text(fill: on-dark)
        text(fill: white, bold(inside(cell)))
      })),)
    },
    // Only a very long row may break across pages.
    ..rows.map(row => row.children.map(cell => table.cell(breakable: row.long, inside(cell)))).flatten(),
  )
  // A short table stays on one page.
  layout(size => block(breakable: measure(body, width: size.width).height > 6cm, body))
}

// A paragraph with no words outside bold or italics introduces what follows, so it must not end a page.
#let is-label(node) = node.children.all(child => {
  if type(child) == str { regex("\w") not in child } else { child.kind in ("strong", "em") }
})

#let spans = ("strong", "em", "s", "link", "hardbreak", "code_inline")

#let show-node(node) = {
  if type(node) == str { return words(node) }
  let kind = node.kind
  if kind == "marker" { return marker(node.cited) }
  let inside(parent) = [#parent.children.map(show-node).join()]
  let literal() = [#node.children.map(child => if type(child) == str { breakable(child) } else { show-node(child) }).join()]
  let code(body) = text(font: ("DejaVu Sans Mono", cjk-font), size: 0.8em, body)

  set text(dir: direction(node.rtl)) if kind not in spans and "rtl" in node

  if kind == "chapter" { heading(numbering: if node.text != "" { (..) => node.text }, inside(node)) }
  else if kind == "turned" { page(flipped: true, inside(node)) }
  else if kind == "paragraph" { if is-label(node) { block(sticky: true, width: 100%, par(inside(node))) } else { par(inside(node)) } }
  else if kind == "strong" { bold(inside(node)) }
  else if kind == "em" { emph(inside(node)) }
  else if kind == "s" { strike(inside(node)) }
  else if kind == "link" { link(node.text, text(fill: accent, inside(node))) }
  else if kind == "hardbreak" { linebreak() }
  else if kind == "code_inline" { code(literal()) }
  else if kind == "fence" { block(fill: tint, inset: 9pt, width: 100%, code(par(justify: false, literal()))) }
  else if kind == "hr" { line(length: 100%, stroke: hairline) }
  else if kind == "bullet_list" { list(tight: false, ..node.children.map(inside)) }
  else if kind == "ordered_list" { enum(tight: false, start: node.level, ..node.children.map(inside)) }
  else if kind == "blockquote" {
    ruled(node.rtl, 1.5pt + accent.lighten(55%), inside(node))
  } else if kind == "heading" {
    let numbering = if node.text != "" { (..) => node.text }
    heading(level: calc.max(node.level - 1, 2), numbering: numbering, outlined: numbering != none, inside(node))
  } else if kind == "caption" {
    show emph: it => it.body
    block(sticky: true, width: 100%, above: 1.7em, below: 0.75em, text(size: 9.5pt, fill: dark, bold(inside(node))))
  } else if kind == "note" {
    block(width: 100%, above: 0.9em, below: 1.7em, text(size: 8.5pt, fill: grey, inside(node)))
  } else if kind == "table" {
    block(below: 1.6em, grid-of(node, inside))
    if node.chart != none { block(below: 1.6em, image(bytes(node.chart), format: "svg", width: look.width * 1pt - 2 * margin.x)) }
  }
}

#let show-chapter(chapter) = {
  let (title, ..rest) = chapter.blocks.map(show-node)
  let body = title + { set text(size: 9pt) if chapter.small_print; rest.join() }
  let inset = if memo { 11pt } else { 16pt }
  if chapter.takeaways { block(fill: tint, inset: inset, width: 100%, above: 1.5em, body) } else { body }
}

#set document(title: report.title, author: if report.author == "" { () } else { report.author })
#set text(font: sans, size: if is-cjk or memo { 10pt } else { 10.5pt }, fill: ink, lang: language, dir: direction(report.rtl))
#set par(leading: leading, spacing: leading + 0.6em, justify: language in ("zh", "ja"), linebreaks: "optimized")
#set list(marker: (text(fill: accent, "•"), text(fill: accent, "–")), body-indent: 0.7em, spacing: leading + 0.3em)
#set enum(numbering: n => text(fill: accent, weight: "semibold")[#n.], body-indent: 0.6em, spacing: leading + 0.3em)
#set page(
  width: look.width * 1pt,
  height: look.height * 1pt,
  margin: margin,
  footer: context {
    set text(size: 8pt, fill: grey, dir: direction(report.rtl))
    let title = joined(report.author, report.title).clusters()
    let room = if is-cjk { 48 } else { 105 }
    grid(
      columns: (1fr, 2em),
      stroke: (top: hairline),
      inset: (top: 7pt),
      words(if title.len() > room { title.slice(0, room).join() + "…" } else { title.join(default: "") }),
      align(end, counter(page).display()),
    )
  },
)

#show heading: it => {
  let steps = if memo { ((13pt, 16pt, 8pt), (10.5pt, 12pt, 7pt), (10pt, 11pt, 7pt)) } else {
    ((if is-cjk { 15pt } else { 18pt }, 26pt, 13pt), (12pt, 19pt, 10pt), (10.5pt, 15pt, 9pt))
  }
  let (size, above, below) = steps.at(calc.min(it.level, 3) - 1)
  set text(font: if it.level == 1 { display } else { sans }, size: size, fill: dark)
  set par(justify: false, leading: leading - 0.25em)
  block(sticky: true, width: 100%, above: above, below: below, bold(if it.numbering == none { it.body } else {
    grid(columns: (auto, 1fr), column-gutter: 0.6em, text(fill: accent, (it.numbering)()), it.body)
  }))
}

#show outline.entry: it => {
  let top = it.level == 1
  let number = if it.element.numbering != none { text(fill: accent, (it.element.numbering)()) }
  set text(size: 10pt, fill: if top { dark } else { grey })
  set par(justify: false, leading: leading - 0.2em)
  // A heading's own links must not nest in the link to it.
  show super: none
  let row = grid(
    columns: (if top { 0pt } else { 1.7em }, if top { 1.7em } else { 2.4em }, 1fr, 2.5em),
    [], number, it.body(), align(end, it.page()),
  )
  block(
    above: 0pt, below: 0pt, breakable: false, inset: (top: if top { 6pt } else { 1pt }, bottom: 6pt),
    stroke: if top { (top: hairline) }, link(it.element.location(), row),
  )
}

#if report.logo != none {
  block(width: 100%, below: 16pt, layout(_ => {
    let logo = image(bytes(report.logo), format: "svg", height: if memo { 1.1cm } else { 1.4cm })
    if measure(logo).width > 7cm { image(bytes(report.logo), format: "svg", width: 7cm) } else { logo }
  }))
}

#let title(size, fill) = {
  set par(justify: false, leading: if is-cjk { 0.65em } else { 0.48em })
  set text(font: display, size: size, fill: fill)
  if is-cjk { bold(words(report.title)) } else { words(report.title) }
}
#let byline = words(joined(report.author, report.date))

#if memo {
  block(width: 100%, stroke: (bottom: 1.2pt + accent), inset: (bottom: 9pt), {
    block(width: 100%, below: 11pt, title(if report.title.len() > 160 { 15pt } else { 19pt }, dark))
    text(fill: grey, byline)
  })
} else {
  let (outset, inset) = if report.logo == none { (margin.top, 0.7cm) } else { (0pt, 1.2cm) }
  block(fill: dark, width: 100%, outset: (x: margin.x, top: outset), inset: (top: inset, bottom: 1.2cm), below: 1.1cm, {
    block(width: 100%, below: 20pt, title(if report.title.len() > 160 { 18pt } else if is-cjk { 23pt } else { 28pt }, white))
    block(below: 11pt, line(length: 1.5cm, stroke: 1.5pt + on-dark))
    text(size: 11pt, fill: on-dark, byline)
  })
}

#for notice in report.notices { ruled(report.rtl, 2pt + rgb("#e08a2e"), text(size: 9.5pt, fill: grey, words(notice))) }

#let front = report.chapters.position(chapter => not chapter.takeaways)
#let front = if front == none { report.chapters.len() } else { front }
#report.chapters.slice(0, front).map(show-chapter).join()

#if not memo [
  #let entries = heading.where(outlined: true)
  #context block(breakable: query(entries).len() > 30, inset: (top: 12pt), {
    heading(outlined: false, report.labels.contents)
    outline(title: none, depth: 2, target: entries.after(<body>))
  })
  #metadata(none) <body>
  // The body starts on a fresh page when this room is not left. Asking for the position would make the layout oscillate.
  #let room = 0.36 * look.height * 1pt - margin.bottom
  #if front < report.chapters.len() and report.chapters.at(front).blocks.first().kind != "turned" {
    block(breakable: false, height: room, above: 0pt, below: 0pt)
    v(-room)
  }
]

#report.chapters.slice(front).map(show-chapter).join()

#if report.references.len() > 0 { heading(report.labels.references) }
#set par(justify: false, leading: 0.58em)
#set text(size: if memo { 8.5pt } else { 9pt }, font: ("Source Sans Pro", ..sans))
#for reference in report.references [
  #block(breakable: false, above: if memo { 0.8em } else { 1.15em }, grid(
    columns: (2.6em, 1fr),
    text(fill: accent, "[" + str(reference.number) + "]"),
    {
      bold(words(reference.title))
      if memo { " · " } else { linebreak() }
      text(fill: grey, breakable(reference.facts))
      if reference.url != "" {
        linebreak()
        link(reference.url, text(fill: accent, size: 8.5pt, reference.url))
      }
    },
  )) #label("reference-" + str(reference.number))
]
#if report.disclaimer != "" {
  block(width: 100%, above: 2em, stroke: (top: hairline), inset: (top: 8pt), text(size: 8pt, fill: grey, words(report.disclaimer)))
}
#if report.colophon != "" { block(above: 2em, text(size: 8pt, fill: grey, report.colophon)) }
