package scriptjs

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/carina-engine/carina/scriptjs/internal/guard"
)

const (
	mostFrames   = 8
	longestCause = 2000
)

// failure is an uncaught exception, or a limit that was reached.
type failure struct {
	cause   string
	frames  []frame // innermost first
	scope   *scope
	runaway bool   // it reached a limit, so its code must not run again
	abort   error  // goja's own, if no script may catch it
	subject string // the object that the code ran for, if any
}

type frame struct{ place, function string }

func (f *failure) Error() string {
	var b strings.Builder
	if len(f.frames) > 0 {
		b.WriteString(f.frames[0].place + ": ")
	}
	b.WriteString(f.cause)
	if f.subject != "" {
		b.WriteString(" (in " + f.subject + ")")
	}
	for i := 0; i < len(f.frames) && len(f.frames) > 1; i++ {
		fmt.Fprintf(&b, "\n\tat %s (%s)", f.frames[i].function, f.frames[i].place)
	}
	return b.String()
}

// in names a file or place for a failure that has no stack.
func (f *failure) in(place string) *failure {
	if len(f.frames) == 0 && place != "" {
		f.frames = []frame{{place: place}}
	}
	return f
}

// framesOf keeps the frames of a game's own code.
func framesOf(stack []goja.StackFrame) (frames []frame) {
	for i := 0; i < len(stack) && len(frames) < mostFrames; i++ {
		s := &stack[i]
		// Functions that start with two underscores are esbuild's.
		if at := s.Position(); at.Line > 0 && s.SrcName() != "" && !strings.HasPrefix(s.FuncName(), "__") {
			frames = slices.Compact(append(frames, frame{fmt.Sprintf("%s:%d:%d", s.SrcName(), at.Line, at.Column+1), s.FuncName()}))
		}
	}
	return frames
}

// here returns the place in a script that is calling the engine.
func (rt *runtime) here() string {
	if frames := framesOf(rt.vm.CaptureCallStack(mostFrames, nil)); len(frames) > 0 {
		return frames[0].place
	}
	return ""
}

func (rt *runtime) failureOf(err error, s *scope) *failure {
	if stop, ok := errors.AsType[*goja.InterruptedError](err); ok {
		return &failure{cause: fmt.Sprint(stop.Value()), frames: framesOf(stop.Stack()), scope: s, runaway: true, abort: stop}
	}
	if overflow, ok := errors.AsType[*goja.StackOverflowError](err); ok {
		cause := fmt.Sprintf("calls are nested deeper than the limit of %d; is this recursion endless?", guard.MaxCallDepth)
		return &failure{cause: cause, frames: framesOf(overflow.Stack()), scope: s, runaway: true, abort: overflow}
	}
	if exception, ok := errors.AsType[*goja.Exception](err); ok {
		f := &failure{cause: rt.thrown(exception.Value()), frames: framesOf(exception.Stack()), scope: s}
		if strings.HasPrefix(f.cause, "RangeError: match timeout") {
			f.cause, f.runaway = fmt.Sprintf("a regular expression backtracked for more than %v, the limit for one match", guard.MaxCallTime), true
		}
		return f
	}
	return &failure{cause: err.Error(), scope: s, runaway: true}
}

// thrown words an exception's value. That can run getters, so it is guarded.
func (rt *runtime) thrown(value goja.Value) string {
	text := "an exception that cannot be shown"
	rt.body = func() {
		if o, ok := value.(*goja.Object); ok && o.ClassName() == "Error" {
			text = o.String()
		} else {
			text = "uncaught " + rt.inspect(value)
		}
	}
	_, _ = rt.guarded(&rt.frameScope, rt.plugin.limits.call, rt.trampoline, nil, nil)
	if len(text) > longestCause {
		return strings.ToValidUTF8(text[:longestCause], "") + "…"
	}
	return text
}

// logged is the last error of a place.
type logged struct {
	text    string
	current bool // no reload has come since
}

// reportAgain lets each place log an error once more.
func (rt *runtime) reportAgain() {
	for key, last := range rt.reported {
		rt.reported[key] = logged{text: last.text}
	}
}

// report logs a failure once for its place, and stops the behaviour it came from.
func (rt *runtime) report(f *failure) {
	if owner := f.scope.owner; owner != nil {
		f.subject = "the behaviour of " + owner.describe(rt.registry)
		f = f.in(rt.app.Assets.Describe(owner.source))
		rt.plugin.behaviours.stop(owner, f.runaway, f.scope.presenting || rt.plugin.behaviours.presenting())
	}
	if rt.collected != nil {
		if len(*rt.collected) < mostFrames {
			*rt.collected = append(*rt.collected, f)
		}
		return
	}
	key := f.cause
	if len(f.frames) > 0 {
		key = fmt.Sprint(f.frames, f.runaway)
	}
	if faulted := rt.plugin.stage.Faulted; faulted != nil && rt == rt.plugin.rt && !rt.reported[key].current {
		faulted()
	}
	switch last := rt.reported[key]; {
	case last.current:
	case last.text == f.Error():
		rt.app.Log.Error(last.text) // a reload has not fixed it, and Fail repeats nothing
	default:
		rt.app.Fail(f)
	}
	if len(f.frames) > 0 && !rt.reported[key].current {
		rt.reported[key] = logged{f.Error(), true}
	}
}

// rejection is a rejected promise that has no handler yet.
type rejection struct {
	promise *goja.Promise
	scope   *scope
	stack   []goja.StackFrame
}

func (rt *runtime) trackRejection(p *goja.Promise, operation goja.PromiseRejectionOperation) {
	if operation == goja.PromiseRejectionReject {
		rt.rejections = append(rt.rejections, rejection{p, rt.scope, rt.vm.CaptureCallStack(mostFrames, nil)})
		return
	}
	for i, r := range slices.Backward(rt.rejections) {
		if r.promise == p {
			rt.rejections = slices.Delete(rt.rejections, i, i+1)
			break
		}
	}
}

func (rt *runtime) reportRejections() {
	rejections := rt.rejections
	rt.rejections = nil
	for _, r := range rejections {
		// Throwing an Error again is the way to the stack that it recorded.
		f := rt.failureOf(rt.vm.Try(func() { panic(r.promise.Result()) }), r.scope)
		if f.cause = "unhandled rejection: " + strings.TrimPrefix(f.cause, "uncaught "); len(f.frames) == 0 {
			f.frames = framesOf(r.stack)
		}
		if r.scope.owner == nil {
			f = f.in(rt.origin)
		}
		rt.report(f)
	}
}
