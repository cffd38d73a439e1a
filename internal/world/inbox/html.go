package inbox

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// body parses a message's HTML as a browser would. It returns nil if the
// parser refuses it, as it does for markup nested past its limit.
func body(source string) *html.Node {
	if source == "" {
		return nil
	}
	document, err := html.Parse(strings.NewReader(source))
	if err != nil {
		return nil
	}
	for n := range document.Descendants() {
		if n.DataAtom == atom.Body {
			return n
		}
	}
	return nil
}

// unseen reports whether nothing inside n is shown to a reader of mail.
func unseen(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Script, atom.Style, atom.Template, atom.Title, atom.Iframe, atom.Object, atom.Svg, atom.Math,
		atom.Noscript, atom.Noembed, atom.Noframes, atom.Select, atom.Textarea:
		return true
	}
	return n.Type == html.CommentNode
}

func isBlock(a atom.Atom) bool {
	switch a {
	case atom.P, atom.Div, atom.Br, atom.Hr, atom.Center, atom.Blockquote, atom.Pre,
		atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Ul, atom.Ol, atom.Li, atom.Dl, atom.Dt, atom.Dd,
		atom.Table, atom.Thead, atom.Tbody, atom.Tfoot, atom.Tr, atom.Td, atom.Th, atom.Caption:
		return true
	}
	return isSection(a)
}

// isSection reports a block that is shown as a div, since the page has its own landmarks.
func isSection(a atom.Atom) bool {
	switch a {
	case atom.Section, atom.Article, atom.Header, atom.Footer, atom.Main, atom.Nav, atom.Aside, atom.Address,
		atom.Figure, atom.Figcaption, atom.Details, atom.Summary, atom.Fieldset, atom.Legend, atom.Hgroup:
		return true
	}
	return false
}

func isInline(a atom.Atom) bool {
	switch a {
	case atom.A, atom.Span, atom.B, atom.Strong, atom.I, atom.Em, atom.U, atom.S, atom.Small, atom.Sub, atom.Sup,
		atom.Code, atom.Font, atom.Bdi, atom.Bdo, atom.Del, atom.Ins, atom.Mark, atom.Kbd:
		return true
	}
	return false
}

func attribute(n *html.Node, name string) string {
	for _, a := range n.Attr {
		if a.Key == name {
			return strings.TrimSpace(a.Val)
		}
	}
	return ""
}

// readHTML returns the text that a reader sees, a line for each block, and
// where its links lead.
func readHTML(source string) (text string, links []linkSpan) {
	var raw strings.Builder
	var walk func(*html.Node)
	walk = func(n *html.Node) {
		if unseen(n) {
			return
		}
		if href := attribute(n, "href"); n.DataAtom == atom.A && isWebLink(href) {
			links = append(links, linkSpan{url: href, label: labelOf(n)})
		}
		edge := ""
		if isBlock(n.DataAtom) {
			edge = "\n"
		}
		raw.WriteString(edge)
		if n.Type == html.TextNode {
			raw.WriteString(strings.ReplaceAll(n.Data, "\n", " "))
		}
		for child := range n.ChildNodes() {
			walk(child)
		}
		raw.WriteString(edge)
	}
	if n := body(source); n != nil {
		walk(n)
	}
	var lines []string
	for line := range strings.Lines(raw.String()) {
		if words := strings.Fields(line); len(words) > 0 {
			lines = append(lines, strings.Join(words, " "))
		}
	}
	return strings.Join(lines, "\n"), links
}

// presentation lists the attributes that are kept, so that a participant sees
// the message much as it was designed. The page's policy stops a style from
// loading anything.
var presentation = []string{
	"style", "align", "valign", "width", "height", "bgcolor", "color", "border",
	"cellpadding", "cellspacing", "colspan", "rowspan", "dir", "lang", "class", "id", "start", "reversed", "type", "value",
}

// labelOf returns the words of a link, its pictures' descriptions included.
func labelOf(link *html.Node) string {
	var words []string
	for n := range link.Descendants() {
		if n.Type == html.TextNode && !unseen(n.Parent) {
			words = append(words, strings.Fields(n.Data)...)
		}
		words = append(words, strings.Fields(attribute(n, "alt"))...)
	}
	return strings.Join(words, " ")
}

// rootSelector finds html and body where a style sheet selects them.
var rootSelector = pattern(`(?i)(^|[\s,{}>/;])(html|body)([\s,{.#:>\[])`)

// baseSheet gives a message the canvas that it would have as a page, in its own colour scheme.
const baseSheet = "mail-html,mail-body{display:flow-root}mail-html{background:Canvas;color:CanvasText}mail-body{padding:8px}" +
	"img{max-width:100%}mail-note{font:16px/1.5 system-ui;color:#0645ad;background:#fff}"

// safeHTML writes a message's HTML afresh from known elements and attributes,
// for a shadow root, which keeps its style sheets from the page. An image that would
// have to be loaded becomes its description, and links go through rewrite.
func safeHTML(source string, rewrite func(string) string, pictures *gallery) string {
	start := body(source)
	if start == nil {
		return ""
	}
	w := htmlWriter{body: start, rewrite: rewrite, pictures: pictures}
	w.sheets()
	w.node(start.Parent)
	if w.unloaded && w.shown == 0 {
		w.note("This message is a picture from another site, which is not loaded.")
	}
	return w.String()
}

type htmlWriter struct {
	strings.Builder
	body     *html.Node
	rewrite  func(string) string
	pictures *gallery
	// shown counts the texts and pictures so far, and unloaded is set once a picture was left out.
	shown    int
	unloaded bool
}

func (w *htmlWriter) sheets() {
	write := func(sheet string) {
		w.WriteString("<style>" + strings.NewReplacer("<!--", "", "<", `\3c `).Replace(sheet) + "</style>")
	}
	write(baseSheet)
	for n := range w.body.Parent.Descendants() {
		switch {
		case n.DataAtom == atom.Meta && attribute(n, "name") == "color-scheme":
			write("mail-html{color-scheme:" + attribute(n, "content") + "}")
		case n.DataAtom == atom.Style && n.FirstChild != nil:
			sheet := strings.NewReplacer("html:root", "html", ":root", "html").Replace(n.FirstChild.Data)
			for range 2 { // two selectors can share the character between them
				sheet = rootSelector().ReplaceAllString(sheet, "${1}mail-${2}${3}")
			}
			write(sheet)
		}
	}
}

func (w *htmlWriter) node(n *html.Node) {
	tag := ""
	switch {
	case unseen(n), n.DataAtom == atom.Head:
		return
	case n.Type == html.TextNode:
		w.text(n.Data)
	case n.DataAtom == atom.Img:
		w.image(n)
	case n == w.body || n == w.body.Parent:
		tag = "mail-" + n.Data
		moveColorsIntoStyle(n)
	case isSection(n.DataAtom):
		tag = "div"
	case isBlock(n.DataAtom) || isInline(n.DataAtom):
		tag = n.Data
	}
	if tag != "" {
		w.startTag(tag, n, "")
	}
	for child := range n.ChildNodes() {
		w.node(child)
	}
	if n.DataAtom == atom.A {
		w.explainLink(n)
	}
	if tag != "" && n.DataAtom != atom.Br && n.DataAtom != atom.Hr {
		w.WriteString("</" + tag + ">")
	}
}

func (w *htmlWriter) text(text string) {
	w.shown += min(len(strings.TrimSpace(text)), 1)
	w.WriteString(html.EscapeString(text))
}

// note writes words of our own, which no style of the message hides.
func (w *htmlWriter) note(text string) {
	w.WriteString("<mail-note>")
	w.text(text)
	w.WriteString("</mail-note>")
}

func (w *htmlWriter) image(n *html.Node) {
	source := w.pictures.source(attribute(n, "src"))
	if source == "" {
		w.unloaded = true
		w.text(attribute(n, "alt"))
		return
	}
	w.shown++
	w.startTag("img", n, ` src="`+html.EscapeString(source)+`" alt="`+html.EscapeString(attribute(n, "alt"))+`"`)
}

// explainLink names a link that has no words, and gives the address of one that
// would open another program.
func (w *htmlWriter) explainLink(n *html.Node) {
	href, label := attribute(n, "href"), labelOf(n)
	if isWebLink(href) && label == "" {
		w.note(cmp.Or(attribute(n, "title"), "Linked picture"))
	}
	if u, err := url.Parse(href); err == nil && slices.Contains([]string{"mailto", "tel", "sms"}, u.Scheme) {
		if address, _ := url.PathUnescape(u.Opaque); !strings.Contains(label, address) {
			w.text(" (" + address + ")")
		}
	}
}

// moveColorsIntoStyle keeps the attributes that only a real body honours.
func moveColorsIntoStyle(n *html.Node) {
	style := attribute(n, "style")
	for _, pair := range [][2]string{{"bgcolor", "background-color"}, {"text", "color"}} {
		if color := attribute(n, pair[0]); color != "" {
			style = pair[1] + ":" + color + ";" + style
		}
	}
	n.Attr = slices.DeleteFunc(n.Attr, func(a html.Attribute) bool { return a.Key == "style" })
	n.Attr = append(n.Attr, html.Attribute{Key: "style", Val: style})
}

func (w *htmlWriter) startTag(tag string, n *html.Node, more string) {
	w.WriteString("<" + tag + more)
	for _, a := range n.Attr {
		if slices.Contains(presentation, a.Key) {
			w.WriteString(" " + a.Key + `="` + html.EscapeString(a.Val) + `"`)
		}
	}
	if href := attribute(n, "href"); n.DataAtom == atom.A && isWebLink(href) {
		w.WriteString(` href="` + html.EscapeString(w.rewrite(href)) + `"`)
	}
	w.WriteString(">")
}

// linkedText returns plain text as HTML in which its links can be followed.
func linkedText(text string, rewrite func(string) string) string {
	var out strings.Builder
	text, done := unwrapLinks(text), 0
	for _, span := range linkSpans(text) {
		link := html.EscapeString(rewrite(span.url))
		out.WriteString(html.EscapeString(text[done:span.start]) + `<a href="` + link + `">` + link + "</a>")
		done = span.start + len(span.url)
	}
	return out.String() + html.EscapeString(text[done:])
}
