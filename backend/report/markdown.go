package report

import (
	"fmt"
	"strings"

	"troupe/backend/plaintext"
)

// Markdown gives a run as CommonMark with tables. No text of the run's can become a link, an image or a tag.
func Markdown(run Run) string {
	page := &markdownPage{}
	outline{run, page}.write()
	return strings.TrimSuffix(page.String(), "\n")
}

type markdownPage struct {
	strings.Builder
	depth int
}

// markup holds what has a meaning within a line. Escaped text never starts one, where more would.
var markup = strings.NewReplacer(
	`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "<", `\<`, ">", `\>`,
	"&", `\&`, "|", `\|`, "~", `\~`, "#", `\#`, "$", `\$`, "@", `\@`, "://", `\://`, "www.", `www\.`,
)

func markdownLine(text string) string { return markup.Replace(Line(text)) }

func (p *markdownPage) section(head heading, body func()) {
	p.depth++
	p.WriteString(strings.Repeat("#", p.depth) + " " + markdownLine(head.title))
	for _, part := range append(head.badges, head.aside) {
		if part != "" {
			p.WriteString(" · " + markdownLine(part))
		}
	}
	p.WriteString("\n\n")
	body()
	p.depth--
}

func (p *markdownPage) facts(pairs ...string) {
	start := p.Len()
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			fmt.Fprintf(p, "- **%s**: %s\n", markdownLine(pairs[i]), markdownLine(pairs[i+1]))
		}
	}
	if p.Len() > start {
		p.WriteString("\n")
	}
}

func (p *markdownPage) table(rows [][]string) {
	for i, row := range rows {
		for _, cell := range row {
			p.WriteString("| " + markdownLine(cell) + " ")
		}
		p.WriteString("|\n")
		if i == 0 {
			p.WriteString("|---|---" + strings.Repeat("|--:", len(row)-2) + "|\n")
		}
	}
	p.WriteString("\n")
}

func (p *markdownPage) text(label, text string) {
	if label != "" {
		fmt.Fprintf(p, "**%s**\n\n", markdownLine(label))
	}
	p.fenced("", text)
}

func (p *markdownPage) diff(patch string) { p.fenced("diff", patch) }

func (p *markdownPage) fenced(language, text string) {
	fmt.Fprintf(p, "%s\n\n", plaintext.Fenced(language, strings.TrimSuffix(Printable(text), "\n")))
}
