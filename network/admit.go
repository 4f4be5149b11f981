package network

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/carina-engine/carina/registry"
)

// verdict is the App's on an applicant.
type verdict struct {
	terms             []byte // the server's, if the client's differ
	identity, refusal string
}

const admissionFailed = "the server could not decide on admission"

type admitKey struct{}

func (p *Plugin) admitForScript(decide registry.Callable) {
	old := p.admitScript
	p.admitScript = decide
	p.app.Registry.Declare(admitKey{}, func() { p.admitScript = old })
}

// examine asks the App, and then the option Admit.
func (s *server) examine(d digest, a Applicant) (v verdict) {
	ctx, cancel := context.WithTimeout(s.ctx, s.options.Timeout)
	defer cancel()
	verdicts := make(chan verdict, 1)
	s.p.inbox.ask(func() {
		if ctx.Err() == nil {
			s.p.examine(d, a, verdicts)
		}
	})
	select {
	case v = <-verdicts:
	case <-ctx.Done():
		if s.ctx.Err() == nil {
			s.log.Warn("an admission failed: the game gave no answer in time", "address", a.Address, "timeout", s.options.Timeout)
		}
		return verdict{refusal: "the server is too busy to answer"}
	}
	if v.terms != nil || v.refusal != "" || s.options.Admit == nil {
		return v
	}
	defer func() {
		if value := recover(); value != nil {
			v = s.p.failAdmission(fmt.Errorf("the network's Admit panicked: %v\n\n%s", value, debug.Stack()))
		}
	}()
	switch identity, err := s.options.Admit(ctx, a); {
	case err != nil && err.Error() == "":
		return s.p.failAdmission(errors.New("the network's Admit returned an error without a text"))
	case err != nil:
		return verdict{refusal: err.Error()}
	case identity != "":
		v.identity = identity
	}
	return v
}

// examine gives one verdict, unless a script's function waits for ever.
func (p *Plugin) examine(d digest, a Applicant, verdicts chan<- verdict) {
	switch t := p.presentTerms(); {
	case t.digest() != d:
		verdicts <- verdict{terms: t.bytes()}
	case p.admitScript == nil:
		verdicts <- verdict{}
	case registry.Ended(p.admitScript):
		// To let everybody in would be the worse mistake.
		verdicts <- p.failAdmission(errors.New("the function given to network.admit has ended with its script; give it at a module's top level"))
	default:
		registry.Start(p.admitScript, registry.Export(a)).Then(func(answer any, err error) {
			if err != nil {
				verdicts <- p.failAdmission(err)
			} else {
				verdicts <- p.verdictOf(answer)
			}
		})
	}
}

func (p *Plugin) verdictOf(answer any) verdict {
	switch a := answer.(type) {
	case bool:
		if !a {
			return verdict{refusal: "the server does not admit this player"}
		}
		return verdict{}
	case string:
		if a != "" {
			return verdict{refusal: a}
		}
	case map[string]any:
		if identity, ok := a["identity"].(string); ok && len(a) == 1 {
			return verdict{identity: identity}
		}
	}
	return p.failAdmission(errors.New(`the function given to network.admit must return true, { identity: "text" }, false, or the text of a refusal`))
}

// failAdmission keeps the cause, which names the server's files, from the client.
func (p *Plugin) failAdmission(cause error) verdict {
	p.app.Fail(fmt.Errorf("an admission failed: %w", cause))
	return verdict{refusal: admissionFailed}
}
