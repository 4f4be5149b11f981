package dedicated_test

import (
	"context"
	"fmt"
	"log"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/network"
	"github.com/carina-engine/carina/network/dedicated"
	"github.com/carina-engine/carina/systems"
)

func Example() {
	a := app.New()
	net := &network.Plugin{Game: "keep", Version: "1"}
	service := &dedicated.Service{Monitor: ":0"}
	if err := a.Use(net, service); err != nil {
		log.Fatal(err)
	}
	a.OnOpen(func() error { return net.Listen(":0", network.ServerOptions{}) })

	matches := prometheus.NewCounter(prometheus.CounterOpts{Name: "keep_matches_total", Help: "Matches played."})
	service.Metrics().MustRegister(matches)
	a.OnTick("match", func(systems.Tick) {
		matches.Inc()
		a.Quit() // a real server goes on until SIGTERM
	})

	fmt.Println(service.Run(context.Background()))
	// Output: <nil>
}
