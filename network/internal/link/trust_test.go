package link

import (
	"bytes"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"log/slog"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"
)

func (r *rig) restart(address string, config ServerConfig) {
	if r.listener != nil {
		r.listener.Close(r.Context(), "")
	}
	r.serveOn(r.socket(address), config)
}

func TestTheDevelopmentCertificateIsKeptAndPinned(t *testing.T) {
	dir := t.TempDir()
	run(t, func(r *rig) {
		var log bytes.Buffer
		server := ServerConfig{DevFile: dir + "/new/dev.pem"}
		client := ClientConfig{PinFile: dir + "/new/pins", Log: slog.New(slog.NewTextHandler(&log, nil))}
		for range 2 {
			r.restart(":7777", server)
			r.must(r.dial(client))
		}
		first := r.listener.Fingerprint()
		if strings.Count(log.String(), "first use") != 1 || !strings.Contains(log.String(), first) {
			r.Errorf("the log is %q", &log)
		}
		if info, err := os.Stat(server.DevFile); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
			r.Errorf("the key's file: %v, %v", info, err)
		}

		r.restart(":7777", ServerConfig{})
		err := r.dial(client)
		r.expect(err, Untrusted, "has changed from "+first+" to "+r.listener.Fingerprint())
		r.expect(err, Untrusted, "line 1 of "+client.PinFile)
		r.expect(<-r.refusals, Untrusted, "does not trust")

		r.must(os.WriteFile(client.PinFile, []byte("\ufeff# mine\r\n\r\n 127.0.0.1:7777\t"+strings.ToUpper(first)+" # old"), 0o600))
		r.expect(r.dial(client), Untrusted, "line 3 of")
		r.restart(":7778", ServerConfig{})
		r.must(r.dial(client))
		r.restart(":7778", ServerConfig{})
		r.expect(r.dial(client), Untrusted, "line 4 of")
		r.must(os.WriteFile(client.PinFile, []byte("\n127.0.0.1:7778 12"), 0o600))
		r.expect(r.dial(client), Untrusted, "pins:2: ")

		r.must(os.WriteFile(server.DevFile, []byte("junk"), 0o600))
		if _, err := Listen(r.socket(":0"), server); err == nil || !strings.Contains(err.Error(), "dev.pem is damaged") {
			r.Error(err)
		}
	})
}

func TestFirstUseElsewhereMustBeAskedFor(t *testing.T) {
	pins := t.TempDir() + "/pins"
	run(t, func(r *rig) {
		r.restart("192.0.2.1:7777", ServerConfig{})
		mark := r.listener.Fingerprint()
		r.expect(r.dial(ClientConfig{PinFile: pins}), Untrusted, "self-signed certificate with the fingerprint "+mark)
		r.expect(r.dial(ClientConfig{ServerName: "localhost"}), Untrusted, "self-signed")
		r.expect(r.dial(ClientConfig{Fingerprint: strings.Repeat("0", 64), PinFile: pins, TrustFirstUse: true}), Untrusted, "not the expected")
		r.must(r.dial(ClientConfig{Fingerprint: strings.ToUpper(mark[:2] + ":" + mark[2:])}))
		r.must(r.dial(ClientConfig{PinFile: pins, TrustFirstUse: true}))
		r.must(r.dial(ClientConfig{PinFile: pins}))
	})
}

type issued struct {
	cert *x509.Certificate
	key  ed25519.PrivateKey
}

// issue makes a certificate for a day; a root, if by is nil.
func (r *rig) issue(name string, by *issued) *issued {
	public, key, err := ed25519.GenerateKey(rand.Reader)
	r.must(err)
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: name}, DNSNames: []string{name}, NotAfter: time.Now().Add(24 * time.Hour),
		IsCA: strings.HasPrefix(name, "ca"), BasicConstraintsValid: true,
	}
	if by == nil {
		by = &issued{template, key}
	}
	der, err := x509.CreateCertificate(rand.Reader, template, by.cert, public, by.key)
	r.must(err)
	cert, err := x509.ParseCertificate(der)
	r.must(err)
	return &issued{cert, key}
}

func (i *issued) pem() []byte {
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: i.cert.Raw})
}

func TestProductionCertificates(t *testing.T) {
	dir := t.TempDir()
	run(t, func(r *rig) {
		root := r.issue("ca-root", nil)
		middle := r.issue("ca-middle", root)
		server := ServerConfig{CertFile: dir + "/chain.pem", KeyFile: dir + "/key.pem"}
		write := func(file string, text []byte) {
			r.must(os.WriteFile(file, text, 0o600))
			r.must(os.Chtimes(file, time.Now(), time.Now()))
			time.Sleep(2 * time.Second)
		}
		renew := func() {
			leaf := r.issue("play.example", middle)
			key, err := x509.MarshalPKCS8PrivateKey(leaf.key)
			r.must(err)
			write(server.CertFile, append(leaf.pem(), middle.pem()...))
			write(server.KeyFile, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}))
		}
		renew()
		r.serve(server)
		client := ClientConfig{ServerName: "play.example", Roots: root.pem()}
		r.must(r.dial(client))
		r.expect(r.dial(ClientConfig{ServerName: "other.example", Roots: root.pem()}), Untrusted, "not other.example")
		r.expect(r.dial(ClientConfig{ServerName: "play.example", Roots: r.issue("ca-other", nil).pem()}), Untrusted, "unknown authority")
		r.expect(r.dial(ClientConfig{ServerName: "play.example"}), Untrusted, "not trusted")

		write(server.CertFile, []byte("half written"))
		r.must(r.dial(client))
		for len(r.conns) > 0 {
			(<-r.conns).Close("")
		}
		time.Sleep(25 * time.Hour)
		r.expect(r.dial(client), Untrusted, "expired")
		root = r.issue("ca-root", nil)
		middle, client.Roots = r.issue("ca-middle", root), root.pem()
		renew()
		r.must(r.dial(client))

		// With roots given, not even loopback falls back on first use.
		r.restart(":7777", ServerConfig{})
		r.expect(r.dial(client), Untrusted, "not trusted")
	})
}
