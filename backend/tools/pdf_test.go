package tools

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const helvetica = "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>"

// document makes a PDF with a page for each list of drawing commands.
func document(drawings ...string) string { return documentWith(helvetica, drawings...) }

// documentWith gives the pages a second font, G, beside F.
func documentWith(font string, drawings ...string) string {
	objects, kids := []string{"<< /Type /Catalog /Pages 2 0 R >>", "", helvetica, font}, ""
	for _, drawing := range drawings {
		kids += fmt.Sprintf("%d 0 R ", len(objects)+1)
		objects = append(objects,
			fmt.Sprintf("<< /Type /Page /Parent 2 0 R /Contents %d 0 R /Resources << /Font << /F 3 0 R /G 4 0 R >> >> >>", len(objects)+2),
			fmt.Sprintf("<< /Length %d >>\nstream\n%s\nendstream", len(drawing), drawing))
	}
	objects[1] = "<< /Type /Pages /Kids [" + kids + "] >>"
	body, table := "%PDF-1.4\n", fmt.Sprintf("xref\n0 %d\n0000000000 65535 f \n", len(objects)+1)
	for i, object := range objects {
		table += fmt.Sprintf("%010d 00000 n \n", len(body))
		body += fmt.Sprintf("%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Sprintf("%s%strailer\n<< /Size %d /Root 1 0 R >>\nstartxref\n%d\n%%%%EOF\n", body, table, len(objects)+1, len(body))
}

func TestAPDFIsGivenAsText(t *testing.T) {
	good := document("BT /F 12 Tf 72 700 Td (Total due) Tj 0 -20 Td (42 euros) Tj ET")
	f := newFixture(t, "bill.pdf", good, "scan.pdf", document("0 0 10 10 re"), "cut.pdf", good[:200])
	assert.Equal(t, "[page 1]\nTotal due\n42 euros\n", f.text("read_file", args{"path": "bill.pdf"}))
	f.write("set.pdf", document(`BT /F 10 Tf 14 TL [(W) 80 (ords) -300 (ap) -20 (art)] TJ (next) ' ET q 2 0 0 2 0 0 cm BT 100 -7 Td (cell) Tj ET Q`))
	assert.Equal(t, "[page 1]\nWords apart\nnext cell\n", f.text("read_file", args{"path": "set.pdf"}))
	assert.Contains(t, f.refusal("read_file", args{"path": "scan.pdf"}), "may be a scan")
	assert.Contains(t, f.refusal("read_file", args{"path": "cut.pdf"}), "could not be read")
}

func TestAPageThatCannotBeReadIsNamedAndTheOthersAreKept(t *testing.T) {
	// The library takes the bytes of an inline image for commands.
	const image = "BI /W 2 /H 1 /BPC 8 /CS /G ID \x01) EI"
	f := newFixture(t, "logo.pdf", document("BT /F 9 Tf (One) Tj ET "+image, "BT /F 9 Tf (Two) Tj ET"), "bad.pdf", document(image))
	assert.Equal(t, "[page 1]\nOne\n[the rest of this page could not be read]\n[page 2]\nTwo\n", f.text("read_file", args{"path": "logo.pdf"}))
	assert.Contains(t, f.refusal("read_file", args{"path": "bad.pdf"}), "damaged")
}

func FuzzNoPageCostsAPDFItsOtherPages(f *testing.F) {
	f.Add(helvetica, `q 2 0 0 2 0 0 cm BT /G 10 Tf 14 TL 1 Tc [(W) 80 (ords)] TJ (next) ' 1 0 0 1 5 5 Tm T* ET Q /X Do`)
	f.Add("<< /FirstChar 32 /Widths [250 300] /FontMatrix [0.01] /Encoding << /Differences [32 /a /b] >> >>", `BT /G 1 Tf 3 -4 TD ( !) Tj ET`)
	f.Add("<< /Encoding /Identity-H /ToUnicode 8 0 R /DescendantFonts [<< /DW 500 /W [1 [600 700] 5 9 400] >>] >>",
		`1 begincodespacerange <0000> <FFFF> endcodespacerange 1 beginbfchar <0001> <6F6E> endbfchar BT /G 9 Tf <00010005> Tj ET`)
	f.Fuzz(func(t *testing.T, font, drawing string) {
		// The library never leaves a hex string that is open at the end, which only the child's time limit ends.
		source := documentWith(font, "BT /F 9 Tf (First) Tj ET", drawing+"\n%%\n", "BT /F 9 Tf (Last) Tj ET")
		var text strings.Builder
		require.NoError(t, convertPDF(strings.NewReader(source), &text))
		require.True(t, strings.HasPrefix(text.String(), "[page 1]\nFirst\n"), text.String())
		require.True(t, strings.HasSuffix(text.String(), "[page 3]\nLast\n"), text.String())
	})
}
