// Package server is the online game's server: accounts, characters, the lobby
// with its rooms and chat, and the way in and out of the arena. Servers that
// share a database act as one game.
//
// All its state belongs to the App's goroutine, which never waits for the
// database. The program imports the drivers that package store names.
package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/games/online/arena"
	"github.com/carina-engine/carina/games/online/messages"
	"github.com/carina-engine/carina/games/online/store"
	"github.com/carina-engine/carina/network"
	"github.com/carina-engine/carina/physics"
	"github.com/carina-engine/carina/scene"
)

// DefaultAddress is where a server listens unless told otherwise.
const DefaultAddress = "127.0.0.1:8380"

// CertificateIn returns the file of the development certificate in a folder of data.
// All programs that serve from one folder must use it, since clients pin what they first see.
func CertificateIn(folder string) string { return filepath.Join(folder, "network", "certificate.pem") }

// Config sets up a server. Only Database is required.
type Config struct {
	// Database is the path of an SQLite file, or a postgres:// URL.
	Database string
	// Listen is the UDP address for players. The default is DefaultAddress.
	Listen string
	// Advertise is the address at which players who come from other servers
	// reach this one. The default is the one that it listens on.
	Advertise string
	// Name is shown beside this server's rooms. The default is "Main".
	Name string
	// Log takes the place of the engine's log.
	Log *slog.Logger
	// Plugins are opened after the network's, and before it listens.
	Plugins []app.Plugin
	Network network.ServerOptions
	Store   store.Options
}

// Server is a server that listens. It serves while its App runs.
type Server struct {
	// App has no window and no scripts. Closing it closes the Server.
	App *app.App
	Net *network.Plugin

	send     *messages.Set
	arena    *arena.Server
	store    *store.Store
	identity store.Server // without its rooms
	working  sync.WaitGroup
	trouble  atomic.Bool // the last heartbeat failed

	now     time.Time // counts ticks, from the zero Time
	heart   heart
	players map[network.PlayerID]*player
	logins  map[int64]*login // by account
	unsaved map[*login]bool  // also those whose players have gone

	rooms        map[int64]*room
	lastRoom     int64
	roomsChanged bool
	others       []store.Server
	listed       []messages.Room // what the lobby has been sent
}

// New listens, and then opens the database. So a server whose port is taken
// leaves the database alone.
func New(ctx context.Context, config Config) (*Server, error) {
	s := &Server{
		App: app.New(), Net: &network.Plugin{Game: messages.Game, Version: messages.Version},
		players: map[network.PlayerID]*player{}, logins: map[int64]*login{},
		unsaved: map[*login]bool{}, rooms: map[int64]*room{},
	}
	s.App.Log = cmp.Or(config.Log, s.App.Log)
	if err := s.open(ctx, config); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (s *Server) open(ctx context.Context, config Config) (err error) {
	name, ok := messages.CleanRoomName(cmp.Or(config.Name, "Main"))
	if !ok {
		return fmt.Errorf("a server's name has 1 to %d visible characters, unlike %q", messages.MaxRoomName, config.Name)
	}
	if err := s.App.Use(append([]app.Plugin{&scene.Plugin{}, &physics.Plugin{}, s.Net}, config.Plugins...)...); err != nil {
		return err
	}
	if s.arena, err = arena.NewServer(s.App, s.Net); err != nil {
		return err
	}
	s.send = messages.Define(s.Net)
	s.addHandlers()
	s.App.OnTick("lobby", s.tick)

	if err := s.Net.Listen(cmp.Or(config.Listen, DefaultAddress), config.Network); err != nil {
		return err
	}
	s.identity = store.Server{Address: cmp.Or(config.Advertise, s.Net.Address()), Name: name, Fingerprint: s.Net.Fingerprint()}
	if (config.Advertise != "" || strings.Contains(config.Database, "://")) && !reachable(s.identity.Address) {
		return fmt.Errorf("players cannot be sent to %q; advertise this server's host and port", s.identity.Address)
	}
	if s.store, err = store.Open(ctx, config.Database, config.Store); err != nil {
		return err
	}
	if err := s.App.Use(finisher{s}); err != nil {
		return err
	}
	return s.store.Heartbeat(ctx, s.identity, beatLasts)
}

// reachable reports whether an address names one host and port.
func reachable(address string) bool {
	host, port, err := net.SplitHostPort(address)
	number, portErr := strconv.ParseUint(port, 10, 16)
	ip, _ := netip.ParseAddr(host)
	return err == nil && portErr == nil && number != 0 && host != "" && len(host) <= 253 && !ip.IsUnspecified()
}

// Address returns where players reach the server. Any goroutine may call it.
func (s *Server) Address() string { return s.identity.Address }

// Fingerprint returns that of the certificate with which the server started.
// Any goroutine may call it.
func (s *Server) Fingerprint() string { return s.identity.Fingerprint }

// DatabaseUp reports whether the last heartbeat reached the database. Any
// goroutine may call it.
func (s *Server) DatabaseUp() bool { return !s.trouble.Load() }

// Close commits every character's last changes, takes the server's rooms off
// the list and disconnects the players. Call it when the App has stopped running.
func (s *Server) Close() error { return s.App.Close() }

// finisher is the last plugin, so it is the first to close.
type finisher struct{ *Server }

func (finisher) Open(*app.App) error { return nil }

func (s finisher) Close() error {
	s.working.Wait() // or an older write could land after the last
	ctx, cancel := context.WithTimeout(context.Background(), databaseTimeout)
	defer cancel()
	var problems []error
	for l := range s.unsaved {
		if err := s.store.SaveCharacter(ctx, l.session, l.live); err != nil && !errors.As(err, new(store.Refusal)) {
			problems = append(problems, fmt.Errorf("saving character %d: %w", l.live.CharacterID, err))
		}
	}
	return errors.Join(append(problems, s.store.Retire(ctx, s.identity.Address), s.store.Close())...)
}
