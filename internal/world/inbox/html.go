package inbox

import (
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
	return false
}

func isInline(a atom.Atom) bool {
	switch a {
	case atom.A, atom.Span, atom.B, atom.Strong, atom.I, atom.Em, atom.U, atom.S, atom.Small, atom.Sub, atom.Sup,
		atom.Code, atom.Font:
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
func readHTML(source string) (text string, links []string) {
	var raw strings.Builder
	var walk func(*html.Node)
	walk = func(n *html.Node) {
		if unseen(n) {
			return
		}
		if href := attribute(n, "href"); n.DataAtom == atom.A && isWebLink(href) {
			links = append(links, href)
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
	"cellpadding", "cellspacing", "colspan", "rowspan", "dir", "lang",
}

// safeHTML writes a message's HTML afresh from known elements and attributes.
// An image becomes its description, and links go through rewrite.
func safeHTML(source string, rewrite func(string) string) string {
	var out strings.Builder
	var walk func(*html.Node)
	walk = func(n *html.Node) {
		kept := isBlock(n.DataAtom) || isInline(n.DataAtom)
		switch {
		case unseen(n):
			return
		case n.Type == html.TextNode:
			out.WriteString(html.EscapeString(n.Data))
		case n.DataAtom == atom.Img:
			out.WriteString(html.EscapeString(attribute(n, "alt")))
		case kept:
			writeStartTag(&out, n, rewrite)
		}
		for child := range n.ChildNodes() {
			walk(child)
		}
		if kept && n.DataAtom != atom.Br && n.DataAtom != atom.Hr {
			out.WriteString("</" + n.Data + ">")
		}
	}
	if n := body(source); n != nil {
		walk(n)
	}
	return out.String()
}

func writeStartTag(out *strings.Builder, n *html.Node, rewrite func(string) string) {
	out.WriteString("<" + n.Data)
	for _, a := range n.Attr {
		if slices.Contains(presentation, a.Key) {
			out.WriteString(" " + a.Key + `="` + html.EscapeString(a.Val) + `"`)
		}
	}
	if href := attribute(n, "href"); n.DataAtom == atom.A && isWebLink(href) {
		out.WriteString(` href="` + html.EscapeString(rewrite(href)) + `"`)
	}
	out.WriteString(">")
}

// linkedText returns plain text as HTML in which its links can be followed.
func linkedText(text string, rewrite func(string) string) string {
	var out strings.Builder
	done := 0
	for _, span := range linkSpans(text) {
		link := html.EscapeString(rewrite(span.url))
		out.WriteString(html.EscapeString(text[done:span.start]) + `<a href="` + link + `">` + link + "</a>")
		done = span.start + len(span.url)
	}
	return out.String() + html.EscapeString(text[done:])
}
