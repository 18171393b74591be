package tools

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/ledongthuc/pdf"

	"troupe/backend/sandbox"
)

const pdfArgument = "--pdf-to-text"

// A PDF is read by a confined copy of this program: a malformed one can make the parser loop, use all memory or print.
func init() {
	if len(os.Args) != 2 || os.Args[1] != pdfArgument {
		return
	}
	out := os.Stdout
	os.Stdout = nil
	if err := convertPDF(os.Stdin, out); err != nil {
		fmt.Fprint(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

func (t *toolset) pdfText(ctx context.Context, document io.Reader) (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, time.Minute, errors.New("the PDF could not be read within a minute"))
	defer cancel()
	var text, complaint strings.Builder
	exit, err := t.Sandbox.Run(ctx, sandbox.Command{
		Program: self, Args: []string{pdfArgument}, Stdin: document, Stdout: &text, Stderr: &complaint,
		Policy: sandbox.Policy{Workspace: t.Workspace, ReadOnly: true, Consented: true},
	})
	switch {
	case ctx.Err() != nil:
		return "", context.Cause(ctx)
	case err != nil:
		return "", err
	case exit.Code != 0:
		return "", fmt.Errorf("the PDF could not be read: %s%s", firstBytes(complaint.String(), 300), strings.Join(exit.Notes, " "))
	}
	return text.String(), nil
}

func convertPDF(source io.Reader, out io.Writer) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("it is damaged (%v)", cause)
		}
	}()
	data, err := io.ReadAll(io.LimitReader(source, maxPDFBytes+1))
	if err != nil {
		return err
	}
	if len(data) > maxPDFBytes {
		return errors.New("it is larger than 64 MB")
	}
	document, err := pdf.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return err
	}
	typesetter := typesetter{fonts: map[string]*font{}}
	typesetter.addPages(document.Trailer().Key("Root").Key("Pages"), 0)
	if !typesetter.found && typesetter.damage != nil {
		return fmt.Errorf("it is damaged (%v)", typesetter.damage)
	} else if !typesetter.found {
		return errors.New("it holds no text, and may be a scan")
	}
	if typesetter.text.Len() > maxFileBytes {
		typesetter.text.WriteString("[the rest is left out]\n")
	}
	_, err = io.WriteString(out, typesetter.text.String())
	return err
}
