package cli

import (
	"bytes"
	"crypto/rand"
	"iter"

	"troupe/backend/service"
	"troupe/backend/workflow"
)

// reportJSON writes a step at a time where it need not indent, so that a long run is never all in memory.
func (s *screen) reportJSON(run service.RunDetail, steps iter.Seq2[workflow.Step, error]) error {
	if s.terminal {
		whole := service.Report{RunDetail: run, Steps: []workflow.Step{}}
		for step, err := range steps {
			if err != nil {
				return err
			}
			whole.Steps = append(whole.Steps, step)
		}
		return s.json(whole)
	}
	s.upToLastBrace(&run, &run.Output)
	s.raw(`,"steps":[`)
	between := ""
	for step, err := range steps {
		if err != nil {
			s.buffer.Reset(s.file) // Unless much has been written already, the error is then all that is printed.
			return err
		}
		s.raw(between)
		s.upToLastBrace(&step, &step.Output)
		s.raw("}")
		between = ","
	}
	s.raw("]}\n")
	return s.flush()
}

// upToLastBrace writes an object. A huge output is taken out of it and written as it is, since encoding would copy it twice.
func (s *screen) upToLastBrace(object any, output *workflow.Value) {
	const huge = 1 << 20
	// The buffer keeps an error for the flush.
	out := controlEscaper{s.buffer}
	var encoded []byte
	if value := *output; len(value) > huge && !bytes.ContainsAny(value, "\r\n") {
		*output = workflow.ValueOf(rand.Text())
		var before []byte
		before, encoded, _ = bytes.Cut(workflow.ValueOf(object), *output)
		_, _ = out.Write(before)
		_, _ = out.Write(value)
	} else {
		encoded = workflow.ValueOf(object)
	}
	_, _ = out.Write(encoded[:len(encoded)-1])
}
