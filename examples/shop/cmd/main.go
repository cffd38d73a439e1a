// Cmd serves the example shop on loopback, at the port in PORT or else 3000.
package main

import (
	"cmp"
	"flag"
	"log"
	"net"
	"net/http"
	"os"
	"time"

	"github.com/humanishtest/humanish/examples/shop"
)

func main() {
	host := flag.String("host", "127.0.0.1", "the address to listen on")
	mouseOnly := flag.Bool("mouse-only", false, `make "Place order" unreachable by keyboard`)
	rushed := flag.Bool("rushed", false, "plant four defects for an explorer to find")
	flag.Parse()

	var options []shop.Option
	if *mouseOnly {
		options = append(options, shop.MouseOnly())
	}
	if *rushed {
		options = append(options, shop.Rushed())
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(*host, cmp.Or(os.Getenv("PORT"), "3000")))
	if err != nil {
		log.Fatal(err)
	}
	log.Printf("the shop is at http://%s", listener.Addr())
	server := &http.Server{Handler: shop.New(options...), ReadHeaderTimeout: 10 * time.Second}
	log.Fatal(server.Serve(listener))
}
