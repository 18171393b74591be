package tools

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/ledongthuc/pdf"
)

// Pages and forms can refer to themselves.
const maxPDFDepth = 32

var ligatures = strings.NewReplacer("ﬀ", "ff", "ﬁ", "fi", "ﬂ", "fl", "ﬃ", "ffi", "ﬄ", "ffl")

// typesetter follows where a PDF puts its text, and infers the spaces and line breaks that many do not store.
// The library's own Page.Content unpacks a font again for every glyph, which takes minutes on a short paper.
type typesetter struct {
	text, page strings.Builder
	pages      int
	fonts      map[string]*font
	// end is where the last text ended.
	end matrix
	// found is set once a page has had text, and damage is why one could not be read.
	found  bool
	damage any
}

func (t *typesetter) addPages(node pdf.Value, depth int) {
	if kids := node.Key("Kids"); !kids.IsNull() {
		for i := 0; i < kids.Len() && depth < maxPDFDepth && t.text.Len() <= maxFileBytes; i++ {
			t.addPages(kids.Index(i), depth+1)
		}
		return
	}
	t.pages++
	t.page.Reset()
	damage := t.drawPage(node)
	words := strings.TrimSpace(t.page.String())
	if t.found = t.found || words != ""; damage != nil {
		t.damage, words = damage, strings.TrimSpace(words+"\n[the rest of this page could not be read]")
	}
	if words != "" {
		fmt.Fprintf(&t.text, "[page %d]\n%s\n", t.pages, ligatures.Replace(words))
	}
}

// drawPage gives what the library panicked with, which is how it refuses anything.
func (t *typesetter) drawPage(page pdf.Value) (damage any) {
	defer func() { damage = recover() }()
	if contents := page.Key("Contents"); !contents.IsNull() {
		t.draw(contents, pdf.Page{V: page}.Resources(), pen{page: shift(0, 0), font: &font{}}, 0)
	}
	return nil
}

// matrix is PDF's [a b c d e f].
type matrix [6]float64

func shift(x, y float64) matrix { return matrix{1, 0, 0, 1, x, y} }

func (m matrix) times(n matrix) matrix {
	return matrix{m[0]*n[0] + m[1]*n[2], m[0]*n[1] + m[1]*n[3], m[2]*n[0] + m[3]*n[2], m[2]*n[1] + m[3]*n[3],
		m[4]*n[0] + m[5]*n[2] + n[4], m[4]*n[1] + m[5]*n[3] + n[5]}
}

type pen struct {
	page, line, at         matrix
	font                   *font
	size, spacing, leading float64
}

func (p *pen) startLine(line matrix) { p.line, p.at = line, line }

func (t *typesetter) draw(stream, resources pdf.Value, p pen, depth int) {
	var saved []pen
	named := map[string]*font{}
	pdf.Interpret(stream, func(stack *pdf.Stack, operator string) {
		var first, last pdf.Value
		var numbers matrix
		for i := stack.Len() - 1; i >= 0; i-- {
			if first = stack.Pop(); last.IsNull() {
				last = first
			}
			numbers[min(i, len(numbers)-1)] = first.Float64()
		}
		switch operator {
		case "q":
			saved = append(saved, p)
		case "Q":
			if len(saved) > 0 {
				p, saved = saved[len(saved)-1], saved[:len(saved)-1]
			}
		case "cm":
			p.page = numbers.times(p.page)
		case "BT":
			p.startLine(shift(0, 0))
		case "Tm":
			p.startLine(numbers)
		case "TD":
			p.leading = -numbers[1]
			fallthrough
		case "Td":
			p.startLine(shift(numbers[0], numbers[1]).times(p.line))
		case "TL":
			p.leading = numbers[0]
		case "Tc":
			p.spacing = numbers[0]
		case "Tf":
			if named[first.Name()] == nil {
				named[first.Name()] = t.font(resources.Key("Font").Key(first.Name()))
			}
			p.font, p.size = named[first.Name()], numbers[1]
		case "T*", "'", `"`:
			p.startLine(shift(0, -p.leading).times(p.line))
			fallthrough
		case "Tj":
			t.show(&p, last)
		case "TJ":
			for i := range last.Len() {
				p.at = shift(-last.Index(i).Float64()/1000*p.size, 0).times(p.at)
				t.show(&p, last.Index(i))
			}
		case "Do":
			if form := resources.Key("XObject").Key(first.Name()); form.Key("Subtype").Name() == "Form" && depth < maxPDFDepth {
				own := form.Key("Resources")
				if own.IsNull() {
					own = resources
				}
				t.draw(form, own, p, depth+1)
			}
		}
	})
}

func (t *typesetter) show(p *pen, value pdf.Value) {
	codes := value.RawString()
	if codes == "" || p.font.encoding == nil {
		return
	}
	text, start := p.font.encoding.Decode(codes), p.at.times(p.page)
	// The step from the last text, along this text's direction and across it, in units of its size.
	x, y, unit := start[4]-t.end[4], start[5]-t.end[5], (start[0]*start[0]+start[1]*start[1])*p.size
	along, across := (x*start[0]+y*start[1])/unit, (y*start[0]-x*start[1])/unit
	if math.Abs(across) > 0.7 {
		t.page.WriteByte('\n')
	} else if along > 0.15 && !strings.HasPrefix(text, " ") && !strings.HasSuffix(t.page.String(), " ") {
		t.page.WriteByte(' ')
	}
	t.page.WriteString(text)
	for i := 0; i+p.font.codeBytes <= len(codes); i += p.font.codeBytes {
		code := int(codes[i])
		if p.font.codeBytes == 2 {
			code = code<<8 | int(codes[i+1])
		}
		p.at = shift(cmp.Or(p.font.widths[code], p.font.usualWidth)*p.size+p.spacing, 0).times(p.at)
	}
	t.end = p.at.times(p.page)
}

// font has its widths as fractions of its size.
type font struct {
	encoding   pdf.TextEncoding
	codeBytes  int
	widths     map[int]float64
	usualWidth float64
}

func (t *typesetter) font(value pdf.Value) *font {
	key := value.String()
	if known := t.fonts[key]; known != nil {
		return known
	}
	f := &font{encoding: (&pdf.Font{V: value}).Encoder(), codeBytes: 1, widths: map[int]float64{}, usualWidth: 0.5}
	t.fonts[key] = f
	scale := cmp.Or(value.Key("FontMatrix").Index(0).Float64(), 0.001)
	list := func(first, widths pdf.Value) {
		for i := range widths.Len() {
			f.widths[int(first.Int64())+i] = widths.Index(i).Float64() * scale
		}
	}
	list(value.Key("FirstChar"), value.Key("Widths"))
	if inner := value.Key("DescendantFonts").Index(0); !inner.IsNull() {
		f.codeBytes, f.usualWidth = 2, cmp.Or(inner.Key("DW").Float64(), 1000)*scale
		// Each entry is "first [widths]" or "first last width".
		for entries, i := inner.Key("W"), 0; i < entries.Len(); i += 2 {
			first, second := entries.Index(i), entries.Index(i+1)
			if list(first, second); second.Kind() != pdf.Array {
				i++
				for code := max(first.Int64(), 0); code <= min(second.Int64(), math.MaxUint16); code++ {
					f.widths[int(code)] = entries.Index(i+1).Float64() * scale
				}
			}
		}
	}
	return f
}
