// Bots joins a server of the online game with clients that play by themselves.
package main

import (
	"context"
	"flag"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"syscall"

	"github.com/carina-engine/carina/games/online/arena/bots"
)

func main() {
	config := bots.Config{Log: slog.Default()}
	flag.StringVar(&config.Address, "connect", "127.0.0.1:8380", "the server's `address`")
	flag.BoolVar(&config.Remote, "allow-remote", false, "allow a server that is not on loopback")
	flag.StringVar(&config.Fingerprint, "fingerprint", "", "trust only the certificate with this `fingerprint`")
	flag.IntVar(&config.Count, "count", 4, fmt.Sprintf("run `N` bots, at most %d", bots.MaxCount))
	flag.DurationVar(&config.Duration, "for", bots.DefaultDuration, "stop after this `time`")
	if flag.Parse(); flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := bots.Run(ctx, config)
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "bots:", err)
		os.Exit(1)
	}
}
