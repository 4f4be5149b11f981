package scriptjs

import (
	"regexp"
	"strings"
	"time"

	"github.com/dop251/goja"
)

var (
	namesZone   = regexp.MustCompile(`(?i)\b(z|utc?|gmt|[ecmp][sd]t)\b|\dz|:\d\d(\.\d+)?\s*[+-]\d`)
	isoDate     = regexp.MustCompile(`^([+-]\d\d)?\d{4}(-\d\d){0,2}$`)
	isoDateTime = regexp.MustCompile(`^[-+\d]+T[\d:.]+$`)
)

// inUTC adds a zone to a date that would be read as local.
func inUTC(date string) string {
	switch {
	case namesZone.MatchString(date) || isoDate.MatchString(date):
		return date
	case isoDateTime.MatchString(date):
		return date + "Z"
	}
	return date + " GMT"
}

// dateConstructor is a script, since a native constructor cannot also be called
// to give a string.
const dateConstructor = `(function (Local, construct, UTC, parse) {
	return function Date(...args) {
		if (!new.target) return new Local().toString();
		if (args.length > 1) args = [UTC(...args)];
		else if (typeof args[0] === "string") args = [parse(args[0])];
		return construct(Local, args, new.target);
	};
})`

// installUTC makes UTC the local time. goja takes that from time.Local, which
// belongs to the whole process.
func (rt *runtime) installUTC() {
	vm := rt.vm
	local := vm.Get("Date").ToObject(vm)
	prototype := local.Get("prototype").ToObject(vm)
	for unit := range strings.FieldsSeq("FullYear Month Date Day Hours Minutes Seconds Milliseconds") {
		for _, verb := range []string{"get", "set"} {
			if method := prototype.Get(verb + "UTC" + unit); method != nil {
				rethrow(prototype.Set(verb+unit, method))
			}
		}
	}
	getTime, _ := prototype.Get("getTime").Export().(native)
	rt.define(prototype, "getTimezoneOffset", func(call goja.FunctionCall) goja.Value {
		if at := getTime(call); goja.IsNaN(at) {
			return at
		}
		return vm.ToValue(0)
	})
	const day, clock = "Mon Jan 02 2006", "15:04:05 GMT-0700 (MST)"
	for _, f := range [...]struct{ name, layout string }{
		{"toString", day + " " + clock}, {"toDateString", day}, {"toTimeString", clock},
		{"toLocaleString", time.DateTime}, {"toLocaleDateString", time.DateOnly}, {"toLocaleTimeString", time.TimeOnly},
	} {
		rt.define(prototype, f.name, func(call goja.FunctionCall) goja.Value {
			if at := getTime(call); !goja.IsNaN(at) {
				return vm.ToValue(time.UnixMilli(at.ToInteger()).UTC().Format(f.layout))
			}
			return vm.ToValue("Invalid Date")
		})
	}
	parse, _ := local.Get("parse").Export().(native)
	rt.define(local, "parse", func(call goja.FunctionCall) goja.Value {
		text := call.Argument(0).String()
		return parse(goja.FunctionCall{This: local, Arguments: []goja.Value{vm.ToValue(inUTC(text))}})
	})

	maker, err := vm.RunString(dateConstructor)
	rethrow(err)
	build, _ := goja.AssertFunction(maker)
	made, err := build(nil, local, vm.Get("Reflect").ToObject(vm).Get("construct"), local.Get("UTC"), local.Get("parse"))
	rethrow(err)
	date := made.ToObject(vm)
	rethrow(date.SetPrototype(local)) // for its static members
	rethrow(date.Set("prototype", prototype))
	rethrow(prototype.Set("constructor", date))
	rethrow(vm.Set("Date", date))
}
