package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/carina-engine/carina/internal/cli"
)

// A check is one thing that games may need of this machine.
type check struct {
	name, neededFor, fix string
	// try says what there is. It gets a process of its own, since a driver may crash or hang.
	try func(ctx context.Context) (string, error)
}

// A finding is a check's outcome.
type finding struct {
	Name      string `json:"name"`
	OK        bool   `json:"ok"`
	Detail    string `json:"detail"`
	NeededFor string `json:"neededFor,omitempty"`
	Fix       string `json:"fix,omitempty"`
}

// findingMark starts the line of a finding among whatever a driver prints.
const findingMark = "carina-finding "

func doctorCommand() *cobra.Command {
	var (
		asJSON  bool
		only    string
		timeout time.Duration
	)
	c := &cobra.Command{
		Use:   "doctor",
		Short: "Check what this machine has for running and building games",
		Long: `Try graphics, sound, fonts, FFmpeg and the compilers, and say how to get whatever is
missing. Put the output in a bug report. A small window opens for a moment. The exit
status is 0 whatever is found, since no game needs all of it.`,
		Example: "  carina doctor\n  carina doctor --json",
		Args:    noArguments,
		RunE: func(c *cobra.Command, _ []string) error {
			if timeout <= 0 {
				return cli.Usagef("--timeout must be more than 0")
			} else if only != "" {
				return tryCheck(c, only, timeout)
			}
			all := checks()
			findings := make([]finding, len(all))
			var wg sync.WaitGroup
			for i, one := range all {
				wg.Go(func() { findings[i] = one.apart(timeout) })
			}
			if wg.Wait(); asJSON {
				return printIndented(c.OutOrStdout(), map[string]any{"carina": ownBuild(), "checks": findings})
			}
			_, err := fmt.Fprint(c.OutOrStdout(), doctorsReport(findings))
			return err
		},
	}
	c.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	c.Flags().DurationVar(&timeout, "timeout", 20*time.Second, "give up on a check after `DURATION`")
	c.Flags().StringVar(&only, "carina-check", "", "make the check `NAME` in this process")
	c.Flags().Lookup("carina-check").Hidden = true
	return c
}

func doctorsReport(findings []finding) string {
	var b strings.Builder
	fmt.Fprintf(&b, "ok  %-10s %s\n", "carina", ownBuild())
	for _, f := range findings {
		if f.OK {
			fmt.Fprintf(&b, "ok  %-10s %s\n", f.Name, f.Detail)
		} else {
			fmt.Fprintf(&b, "NO  %-10s %s\n%15sNeeded for: %s\n%15sFix: %s\n", f.Name, f.Detail, "", f.NeededFor, "", f.Fix)
		}
	}
	return b.String()
}

func tryCheck(c *cobra.Command, name string, timeout time.Duration) error {
	all := checks()
	i := slices.IndexFunc(all, func(one check) bool { return one.name == name })
	if i < 0 {
		return cli.Usagef("there is no check %q", name)
	}
	// It ends the programs that it starts before it is ended itself.
	ctx, cancel := context.WithTimeout(context.Background(), timeout*3/4)
	defer cancel()
	detail, err := all[i].try(ctx)
	f := finding{OK: err == nil, Detail: detail}
	if err != nil {
		f.Detail = err.Error()
	}
	line, err := json.Marshal(f)
	if err == nil {
		_, err = fmt.Fprintf(c.OutOrStdout(), "\n%s%s\n", findingMark, line)
	}
	return err
}

// apart makes the check in another process.
func (c check) apart(timeout time.Duration) (f finding) {
	program, err := os.Executable()
	if err != nil {
		f.Detail = err.Error()
	} else {
		ctx, cancel := context.WithTimeout(context.Background(), timeout)
		defer cancel()
		f = await(ctx, exec.CommandContext(ctx, program, "doctor", "--carina-check="+c.name, "--timeout="+timeout.String()))
	}
	if f.Name, f.NeededFor = c.name, c.neededFor; !f.OK {
		f.Fix = c.fix
	}
	return f
}

var errNoAnswer = errors.New("no answer came in time; --timeout allows longer")

// await runs a check's process, whose finding counts however that ends.
func await(ctx context.Context, command *exec.Cmd) (f finding) {
	var out, log bytes.Buffer
	command.Stdout, command.Stderr, command.WaitDelay = &out, &log, time.Second
	err := command.Run()
	_, rest, _ := strings.Cut(out.String(), "\n"+findingMark)
	switch {
	case json.NewDecoder(strings.NewReader(rest)).Decode(&f) == nil:
	case ctx.Err() != nil:
		f.Detail = errNoAnswer.Error()
	default:
		f.Detail = "the check crashed: " + cmp.Or(firstLine(log.String()), fmt.Sprint(err))
	}
	return f
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return strings.TrimSpace(line)
}
