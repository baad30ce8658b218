// The report arrives as JSON, and its strings are only ever shown, so none can act as markup or code.
#let report = json(bytes(sys.inputs.data))
#let language = report.labels.code

#let navy = rgb("#10294b")
#let blue = rgb("#2462ad")
#let ink = rgb("#1f2630")
#let grey = rgb("#5d6875")
#let hairline = 0.4pt + rgb("#ccd3dc")
#let tint = rgb("#f1f5fa")

#let is-cjk = language in ("zh", "ja", "ko")
#let cjk-font = "Noto Sans CJK " + (ja: "JP", ko: "KR").at(language, default: "SC")
#let family(name) = (if language in ("zh", "ja") { (name: name, covers: "latin-in-cjk") } else { name }, cjk-font)
#let sans = family("Source Sans Pro") + ("Libertinus Serif", "DejaVu Sans Mono")
#let display = if is-cjk { sans } else { family("Libertinus Serif") }
#let leading = if is-cjk { 0.9em } else { 0.76em }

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
} else {
  show regex("[\"']"): it => smartquote(double: it.text == "\"")
  breakable(string)
}

#let marker(numbers) = {
  let one(n) = if n == 0 { "?" } else { link(label("reference-" + str(n)), str(n)) }
  set text(fill: blue, weight: "regular", style: "normal")
  sym.wj + super(typographic: false, size: 0.7em, baseline: -0.36em, "\u{202f}[" + numbers.map(one).join(",\u{2009}") + "]")
}

#let grid-of(node, inside) = {
  let (header, ..rows) = node.children
  let aligned = header.children.map(cell => if cell.numeric { right } else { left })
  set text(size: if aligned.len() > 9 { 6.5pt } else if aligned.len() > 6 { 8pt } else { 9pt }, number-width: "tabular")
  set par(justify: false, leading: leading - 0.2em)
  let headed = header.children.any(cell => cell.children.len() > 0)
  let body = table(
    columns: node.shares.map(share => share * 1fr),
    align: (x, y) => aligned.at(x) + if headed and y == 0 { bottom } else { top },
    inset: (x: 0.55em, y: 0.65em),
    stroke: (_, y) => (bottom: hairline),
    fill: (_, y) => if headed and y == 0 { navy },
    ..if headed {
      (table.header(..header.children.map(cell => {
        show super: set text(fill: rgb("#b9d2f2"))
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

#let show-node(node) = {
  if type(node) == str { return words(node) }
  let kind = node.kind
  if kind == "marker" { return marker(node.numbers) }
  let inside(parent) = [#parent.children.map(show-node).join()]
  let literal() = [#node.children.map(child => if type(child) == str { breakable(child) } else { show-node(child) }).join()]
  let code(body) = text(font: ("DejaVu Sans Mono", cjk-font), size: 0.8em, body)

  if kind == "paragraph" { if is-label(node) { block(sticky: true, par(inside(node))) } else { par(inside(node)) } }
  else if kind == "strong" { bold(inside(node)) }
  else if kind == "em" { emph(inside(node)) }
  else if kind == "s" { strike(inside(node)) }
  else if kind == "link" { link(node.text, text(fill: blue, inside(node))) }
  else if kind == "hardbreak" { linebreak() }
  else if kind == "code_inline" { code(literal()) }
  else if kind == "fence" { block(fill: tint, inset: 9pt, width: 100%, code(par(justify: false, literal()))) }
  else if kind == "hr" { line(length: 100%, stroke: hairline) }
  else if kind == "bullet_list" { list(tight: false, ..node.children.map(inside)) }
  else if kind == "ordered_list" { enum(tight: false, start: node.level, ..node.children.map(inside)) }
  else if kind == "blockquote" {
    block(stroke: (left: 1.5pt + blue.lighten(55%)), inset: (left: 11pt, y: 3pt), inside(node))
  } else if kind == "heading" {
    let numbering = if node.text != "" { (..) => node.text }
    heading(level: calc.max(node.level - 1, 2), numbering: numbering, outlined: numbering != none, inside(node))
  } else if kind == "caption" {
    show emph: it => it.body
    block(sticky: true, above: 1.7em, below: 0.75em, text(size: 9.5pt, fill: navy, bold(inside(node))))
  } else if kind == "note" {
    block(above: 0.9em, below: 1.7em, text(size: 8.5pt, fill: grey, inside(node)))
  } else if kind == "table" {
    block(below: 1.6em, grid-of(node, inside))
    if node.chart != none { block(below: 1.6em, image(bytes(node.chart), format: "svg", width: 100%)) }
  }
}

#let show-chapter(chapter) = {
  let body = {
    heading(numbering: if chapter.number != "" { (..) => chapter.number }, words(chapter.title))
    chapter.blocks.map(show-node).join()
  }
  if chapter.takeaways { block(fill: tint, inset: (x: 16pt, y: 16pt), width: 100%, above: 2em, body) } else { body }
}

#set document(title: report.title)
#set text(font: sans, size: if is-cjk { 10pt } else { 10.5pt }, fill: ink, lang: language)
#set par(leading: leading, spacing: leading + 0.6em, justify: language in ("zh", "ja"), linebreaks: "optimized")
#set list(marker: (text(fill: blue, "•"), text(fill: blue, "–")), body-indent: 0.7em, spacing: leading + 0.3em)
#set enum(numbering: n => text(fill: blue, weight: "semibold")[#n.], body-indent: 0.6em, spacing: leading + 0.3em)
#set page(
  paper: "a4",
  margin: (x: 2.6cm, top: 2.4cm, bottom: 2.6cm),
  footer: context {
    set text(size: 8pt, fill: grey)
    let title = report.title.clusters()
    let room = if is-cjk { 48 } else { 105 }
    grid(
      columns: (1fr, 2em),
      stroke: (top: hairline),
      inset: (top: 7pt),
      words(if title.len() > room { title.slice(0, room).join() + "…" } else { report.title }),
      align(right, counter(page).display()),
    )
  },
)

#show heading: it => {
  let (size, above, below) = ((18pt, 26pt, 13pt), (12pt, 19pt, 10pt), (10.5pt, 15pt, 9pt)).at(calc.min(it.level, 3) - 1)
  set text(font: if it.level == 1 { display } else { sans }, size: if is-cjk and it.level == 1 { 15pt } else { size }, fill: navy)
  set par(justify: false, leading: leading - 0.25em)
  block(sticky: true, above: above, below: below, bold(if it.numbering == none { it.body } else {
    grid(columns: (auto, 1fr), column-gutter: 0.6em, text(fill: blue, (it.numbering)()), it.body)
  }))
}

#show outline.entry: it => {
  let top = it.level == 1
  let number = if it.element.numbering != none { text(fill: blue, (it.element.numbering)()) }
  set text(size: 10pt, fill: if top { navy } else { grey })
  set par(justify: false, leading: leading - 0.2em)
  // A heading's own links must not nest in the link to it.
  show super: none
  let row = grid(
    columns: (if top { 0pt } else { 1.7em }, if top { 1.7em } else { 2.4em }, 1fr, 2.5em),
    [], number, it.body(), align(right, it.page()),
  )
  block(
    above: 0pt, below: 0pt, breakable: false, inset: (top: if top { 6pt } else { 1pt }, bottom: 6pt),
    stroke: if top { (top: hairline) }, link(it.element.location(), row),
  )
}

#block(fill: navy, width: 100%, outset: (x: 2.6cm, top: 2.4cm), inset: (top: 0.7cm, bottom: 1.2cm), below: 1.1cm, {
  set par(justify: false, leading: if is-cjk { 0.65em } else { 0.48em })
  let size = if report.title.len() > 160 { 18pt } else if is-cjk { 23pt } else { 28pt }
  let title = text(font: display, size: size, fill: white, words(report.title))
  block(below: 20pt, if is-cjk { text(fill: white, bold(title)) } else { title })
  block(below: 11pt, line(length: 1.5cm, stroke: 1.5pt + rgb("#6fb1ff")))
  text(size: 11pt, fill: rgb("#c9d9ee"), report.date)
})

#for notice in report.notices {
  block(stroke: (left: 2pt + rgb("#e08a2e")), inset: (left: 10pt, y: 4pt), text(size: 9.5pt, fill: grey, words(notice)))
}

#let front = report.chapters.position(chapter => not chapter.takeaways)
#let front = if front == none { report.chapters.len() } else { front }
#report.chapters.slice(0, front).map(show-chapter).join()

#let entries = heading.where(outlined: true)
#context block(breakable: query(entries).len() > 30, inset: (top: 12pt), {
  heading(outlined: false, report.labels.contents)
  outline(title: none, depth: 2, target: entries.after(<body>))
})
#metadata(none) <body>
// The body starts on a fresh page when little of this one is left.
#context if query(<body>).first().location().position().y > 19cm { pagebreak(weak: true) }

#report.chapters.slice(front).map(show-chapter).join()

#if report.references.len() > 0 { heading(report.labels.references) }
#set par(justify: false, leading: 0.58em)
#set text(size: 9pt, font: ("Source Sans Pro", ..sans))
#for reference in report.references [
  #block(breakable: false, above: 1.15em, grid(
    columns: (2.6em, 1fr),
    text(fill: blue, "[" + str(reference.number) + "]"),
    {
      bold(words(reference.title))
      linebreak()
      text(fill: grey, breakable(reference.facts))
      if reference.url != "" {
        linebreak()
        link(reference.url, text(fill: blue, size: 8.5pt, reference.url))
      }
    },
  )) #label("reference-" + str(reference.number))
]
#if report.colophon != "" { block(above: 2em, text(size: 8pt, fill: grey, report.colophon)) }
