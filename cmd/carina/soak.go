package main

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/carina-engine/carina/internal/cli"
	"github.com/carina-engine/carina/internal/scripttest"
	"github.com/carina-engine/carina/internal/soak"
)

func soakGame(ctx context.Context, launch scripttest.Launch, length time.Duration, flags []string, out io.Writer) error {
	job, err := cli.NewJob(cli.SoakJob, soak.Order{Length: length})
	if err != nil {
		return err
	}
	defer job.Remove()
	if status := launch(ctx, job, append([]string{job.Flag()}, flags...), out); status != 0 {
		return cli.Status(max(status, 1)) // a signal gives -1
	}
	_, err = fmt.Fprintln(out, "ok: no errors, and memory is flat")
	return err
}
