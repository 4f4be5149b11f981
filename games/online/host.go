package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/netip"
	"os"
	"path/filepath"
	"sync"
	"syscall"

	"github.com/carina-engine/carina"
	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/games/online/arena/bots"
	"github.com/carina-engine/carina/games/online/server"
	"github.com/carina-engine/carina/network"
)

// host runs a server beside the client, unless another run has its address. It looks
// again at each login, so that a second run takes over when the first has ended.
type host struct {
	g      *carina.Game
	config server.Config
	bots   int

	server  *server.Server
	stop    context.CancelFunc
	running sync.WaitGroup
	failure error // the server's, once it has stopped running
}

func (*host) Open(*app.App) error { return nil }

// locate returns how to reach the server. Without a fingerprint, the engine pins
// another run's certificate when it first sees it.
func (h *host) locate(fingerprint string) (string, network.ClientOptions, error) {
	if h.server == nil && !h.g.Replay.Playing() {
		if err := h.start(); taken(err) {
			h.g.Log.Info("joining the server of another run", "address", h.config.Listen)
		} else if err != nil {
			return h.config.Listen, network.ClientOptions{}, fmt.Errorf("cannot start the server: %w", err)
		}
	}
	if h.server == nil {
		return fromHere(h.config.Listen), network.ClientOptions{Fingerprint: fingerprint}, nil
	}
	return fromHere(h.server.Address()), network.ClientOptions{Fingerprint: h.server.Fingerprint()}, nil
}

func taken(err error) bool {
	const onWindows = syscall.Errno(10048)
	return errors.Is(err, syscall.EADDRINUSE) || errors.Is(err, onWindows)
}

// fromHere returns where this machine reaches a server that listens at an address.
func fromHere(address string) string {
	if at, err := netip.ParseAddrPort(address); err == nil && at.Addr().IsUnspecified() {
		return fmt.Sprintf("127.0.0.1:%d", at.Port())
	}
	return address
}

func (h *host) start() error {
	database, err := h.g.Assets.Path("user:online.db")
	if err != nil {
		return err
	}
	folder := filepath.Dir(database)
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	config := h.config
	config.Database, config.Log = cmp.Or(config.Database, database), h.g.Log
	config.Network.DevFile = server.CertificateIn(folder)
	s, err := server.New(context.Background(), config)
	if err != nil {
		return err
	}
	h.g.Log.Info("started a server", "address", s.Address(), "fingerprint", s.Fingerprint())

	ctx, stop := context.WithCancel(context.Background())
	h.server, h.stop = s, stop
	h.running.Go(func() { h.failure = s.App.Run(ctx, s.App.Systems.TickRate()) })
	if h.bots > 0 {
		h.running.Go(func() {
			crowd := bots.Config{Address: fromHere(s.Address()), Fingerprint: s.Fingerprint(), Count: h.bots, Log: config.Log}
			if err := bots.Run(ctx, crowd); err != nil && ctx.Err() == nil {
				config.Log.Warn("some bots stopped", "error", err)
			}
		})
	}
	return nil
}

// Close stops the server, which saves every character first.
func (h *host) Close() error {
	if h.server == nil {
		return nil
	}
	h.stop()
	h.running.Wait()
	return errors.Join(h.failure, h.server.Close(), h.server.App.Err())
}
