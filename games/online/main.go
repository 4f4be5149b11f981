// Online is the sample network game: log in, make a character, meet in the lobby, and
// fight for coins on an island. It starts a server on loopback beside its client, and
// a second run joins the first.
//
// Package client speaks to the server, scripts/ holds the interface's logic, and gui/
// its looks.
package main

import (
	"embed"
	"errors"
	"fmt"
	"time"

	_ "github.com/jackc/pgx/v5/stdlib"
	_ "modernc.org/sqlite"

	"github.com/carina-engine/carina"
	"github.com/carina-engine/carina/games/online/arena/bots"
	"github.com/carina-engine/carina/games/online/client"
	"github.com/carina-engine/carina/games/online/messages"
	"github.com/carina-engine/carina/games/online/server"
	"github.com/carina-engine/carina/network"
	"github.com/carina-engine/carina/network/nettest"
)

//go:embed game.toml gui locale scripts
var assets embed.FS

func main() { newGame().Main() }

func newGame() *carina.Game {
	g := carina.New(carina.Config{Assets: assets})
	h := &host{g: g}
	remote := g.Flags.String("server", "", "join the server at `HOST:PORT`, and start none")
	fingerprint := g.Flags.String("fingerprint", "", "trust only the certificate with this `FINGERPRINT`, which the server logs")
	g.Flags.StringVar(&h.config.Listen, "listen", server.DefaultAddress, "serve at `HOST:PORT`, or join the server that is there")
	g.Flags.StringVar(&h.config.Database, "database", "", "keep accounts in this SQLite `FILE` or postgres:// URL (default user:online.db)")
	g.Flags.BoolVar(&h.config.Network.Legacy, "legacy-ciphers", false, "make the server add RC6 and triple DES inside TLS; both are obsolete")
	g.Flags.IntVar(&h.bots, "bots", 0, "let `N` bots play on the server")
	lag := g.Flags.Duration("lag", 0, "add this `TIME` to the client's round trips, such as 150ms")
	loss := g.Flags.Float64("loss", 0, "lose this `SHARE` of the client's packets, from 0 to 1")

	locate := func() (string, network.ClientOptions, error) {
		if *remote != "" {
			return *remote, network.ClientOptions{Fingerprint: *fingerprint}, nil
		}
		return h.locate(*fingerprint)
	}
	net := &network.Plugin{Game: messages.Game, Version: messages.Version}
	err := g.Use(h, net) // so the client leaves before its server stops
	if err == nil {
		err = client.Open(g, net, locate)
	}
	g.OnOpen(func() error {
		switch c := h.config; {
		case err != nil:
			return err
		case *remote != "" && (c.Listen != server.DefaultAddress || c.Database != "" || c.Network.Legacy || h.bots != 0):
			return errors.New("--listen, --database, --legacy-ciphers and --bots set up a server, and with --server none is started")
		case h.bots < 0 || h.bots > bots.MaxCount:
			return fmt.Errorf("--bots is from 0 to %d", bots.MaxCount)
		case *lag < 0 || *lag > 5*time.Second || !(*loss >= 0 && *loss <= 1):
			return errors.New("--lag is from 0 to 5s, and --loss from 0 to 1")
		}
		if err := net.Simulate(nettest.Faults{Delay: *lag / 2, Loss: *loss}); err != nil {
			return err
		}
		_, _, err := locate() // a second run may come before the first logs in
		return err
	})
	return g
}
