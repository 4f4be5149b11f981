package scriptjs_test

import (
	"os"
	"os/exec"
	"testing"
	_ "time/tzdata" // the machine may have no zones
)

func TestLocalTimeIsUTC(t *testing.T) {
	const zone = "America/St_Johns"
	if os.Getenv("TZ") != zone { // a process reads its zone once
		cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestLocalTimeIsUTC$")
		cmd.Env = append(os.Environ(), "TZ="+zone)
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		return
	}
	newGame(t, nil).run(`const d = new Date(1970, 0, 2, 1); class Day extends Date {}
		log(+d, d.getHours(), d.getDate(), d.getTimezoneOffset(), d.setHours(2), String(d), Date(), d.toLocaleString());
		log(["1970-01-02", "1970-01-02T00:00", "Jan 2 1970", "1970/01/02 00:00:00", "1970-01-02 00:00", "1970-01-02T01:00+01:00", "Fri, 02 Jan 1970 00:00:00 GMT", "1970-01-02T00:00:00.000Z"]
			.map((text) => new Date(text) / 864e5), Date.parse(String(d)) === +d);
		log(new Day(0) instanceof Day, d instanceof Date, d.constructor === Date, String(new Date("soon")), Date.now(), +new Date(d) === +d)`).
		printed("90000000 1 2 0 93600000 Fri Jan 02 1970 02:00:00 GMT+0000 (UTC) Thu Jan 01 1970 00:00:00 GMT+0000 (UTC) 1970-01-02 02:00:00",
			"[1, 1, 1, 1, 1, 1, 1, 1] true", "true true true Invalid Date 0 true")
}
