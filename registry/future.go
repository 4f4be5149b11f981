package registry

import "reflect"

// Future is a result that comes later. A registered function that returns one
// gives scripts a promise. Its zero value is waiting, and all its methods are
// for the goroutine that runs the game.
type Future[T any] struct {
	value   T
	err     error
	done    bool
	waiting []func(T, error)
}

// Settle gives the result, and calls those who wait. Only the first call counts.
// If the simulation waits, call it in a tick or from recorded input.
func (f *Future[T]) Settle(value T, err error) {
	if f.done {
		return
	}
	waiting := f.waiting
	*f = Future[T]{value: value, err: err, done: true}
	for _, call := range waiting {
		call(value, err)
	}
}

// Done reports whether the result is there.
func (f *Future[T]) Done() bool { return f.done }

// Result returns what Settle was given, or zeros until then.
func (f *Future[T]) Result() (T, error) { return f.value, f.err }

// Then calls a function with the result, at once if that is there.
func (f *Future[T]) Then(call func(T, error)) {
	if f.done {
		call(f.value, f.err)
	} else {
		f.waiting = append(f.waiting, call)
	}
}

// Awaitable is any [Future], as a front end receives it.
type Awaitable interface {
	// Await is Then, with the value in the form that members return.
	Await(call func(value any, err error))
	// ResultType returns T, or nil for struct{}. It works on a nil Future.
	ResultType() reflect.Type
}

// Await implements [Awaitable].
func (f *Future[T]) Await(call func(value any, err error)) {
	f.Then(func(value T, err error) {
		if err != nil || f.ResultType() == nil {
			call(nil, err)
		} else {
			call(export(reflect.ValueOf(&value).Elem(), 0), nil)
		}
	})
}

// ResultType implements [Awaitable].
func (*Future[T]) ResultType() reflect.Type {
	if typ := reflect.TypeFor[T](); typ != reflect.TypeFor[struct{}]() {
		return typ
	}
	return nil
}
