// Command server is the online game's dedicated server. It builds with
// CGO_ENABLED=0. docs/online-server.md describes it.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	_ "github.com/jackc/pgx/v5/stdlib"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/spf13/pflag"
	_ "modernc.org/sqlite"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/games/online/server"
	"github.com/carina-engine/carina/network/dedicated"
)

// startTimeout bounds connecting to the database and migrating it.
const startTimeout = time.Minute

func main() {
	service := &dedicated.Service{Log: slog.New(slog.NewJSONHandler(os.Stderr, nil))}
	config, err := parse(os.Args[1:], service)
	if errors.Is(err, pflag.ErrHelp) {
		return
	} else if err != nil {
		fmt.Fprintf(os.Stderr, "server: %v\nRun with --help for the flags.\n", err)
		os.Exit(2)
	}
	slog.SetDefault(service.Log)
	if err := start(config, service); err != nil {
		service.Log.Error("the server cannot start", "error", err.Error())
		os.Exit(1)
	}
	if service.Run(context.Background()) != nil {
		os.Exit(1)
	}
}

func parse(args []string, service *dedicated.Service) (config server.Config, err error) {
	// This is the game's "user:", so that a client that has pinned the
	// certificate of the game's own server trusts this one too.
	var data string
	if settings, err := os.UserConfigDir(); err == nil {
		data = filepath.Join(settings, "carina", "carina-online")
	}
	flags := pflag.NewFlagSet("server", pflag.ContinueOnError)
	flags.SortFlags = false
	flags.StringVar(&config.Listen, "listen", server.DefaultAddress, "the UDP `address` for players; 0.0.0.0:PORT takes them from other machines")
	flags.StringVar(&config.Advertise, "advertise", "", "the `address` to which other servers send players (default: --listen)")
	flags.StringVar(&config.Name, "name", "Main", "the `name` shown beside this server's rooms")
	flags.StringVar(&data, "data", data, "the `folder` for the SQLite file and the development certificate")
	flags.StringVar(&config.Database, "database", "", "an SQLite file or a postgres:// `URL` (default: $ONLINE_DATABASE, or online.db in --data)")
	flags.StringVar(&config.Network.CertFile, "cert", "", "a certificate's PEM `file` (default: a development certificate)")
	flags.StringVar(&config.Network.KeyFile, "key", "", "the PEM `file` of the certificate's key")
	flags.StringVar(&service.Monitor, "monitor", "", "the TCP `address` of /healthz and /metrics, such as 127.0.0.1:9100")
	flags.IntVar(&config.Network.MaxPlayers, "max-players", 1024, "the most players at once")
	flags.IntVar(&config.Store.AddressAttempts, "address-attempts", 100, "the most failed logins and registrations of an address in five minutes")
	flags.BoolVar(&config.Network.Legacy, "legacy-ciphers", false, "add RC6 and triple DES inside TLS; both are obsolete and add no safety")
	if err := flags.Parse(args); err != nil {
		return config, err
	} else if flags.NArg() > 0 {
		return config, errors.New("it takes only flags")
	}
	switch n := config.Network; {
	case (n.CertFile == "") != (n.KeyFile == ""):
		return config, errors.New("--cert and --key go together")
	case n.MaxPlayers < 1:
		return config, errors.New("--max-players is at least 1")
	case config.Store.AddressAttempts < 1:
		return config, errors.New("--address-attempts is at least 1")
	}
	config.Database = cmp.Or(config.Database, os.Getenv("ONLINE_DATABASE"))
	if data == "" && (config.Database == "" || config.Network.CertFile == "") {
		return config, errors.New("this user has no folder for settings; give --data")
	}
	config.Database = cmp.Or(config.Database, filepath.Join(data, "online.db"))
	config.Network.DevFile = server.CertificateIn(data)
	config.Plugins = []app.Plugin{service}
	return config, nil
}

func start(config server.Config, service *dedicated.Service) error {
	ctx, cancel := context.WithTimeout(context.Background(), startTimeout)
	defer cancel()
	s, err := server.New(ctx, config)
	if err != nil {
		return err
	}
	// This is no part of /healthz: a restart would not bring the database back,
	// and would lose the changes that wait for it.
	service.Metrics().MustRegister(prometheus.NewGaugeFunc(
		prometheus.GaugeOpts{Name: "online_database_up", Help: "Whether the last heartbeat reached the database."},
		func() float64 {
			if s.DatabaseUp() {
				return 1
			}
			return 0
		}))
	return nil
}
