// Package browsertest drives a headless Chromium for a test, by the DevTools
// protocol over a pipe. The browser can reach files and 127.0.0.1, and nothing else.
package browsertest

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"example.com/tandem/internal/testkit/testenv"
)

// A Browser has one tab, and ends with its test. It is not safe for concurrent use.
type Browser struct {
	// Console has what pages have logged, thrown or been refused, as JSON.
	Console []string

	tb      testing.TB
	in, out *os.File
	replies *bufio.Reader
	session string
	calls   int
}

// Start opens a browser.
func Start(tb testing.TB) *Browser {
	tb.Helper()
	var program string
	for _, name := range []string{"google-chrome", "chromium-browser", "chromium"} {
		if found, err := exec.LookPath(name); err == nil {
			program = found
		}
	}
	if program == "" {
		testenv.Missing(tb, "neither chromium nor google-chrome is on PATH")
	}
	command := exec.Command(program,
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
		"--user-data-dir="+tb.TempDir(), "--remote-debugging-pipe")
	if os.Geteuid() == 0 {
		command.Args = append(command.Args, "--no-sandbox") // it won't start as root otherwise
	}
	b := &Browser{tb: tb}
	theirIn, out, err := os.Pipe()
	b.must(err)
	defer theirIn.Close()
	in, theirOut, err := os.Pipe()
	b.must(err)
	defer theirOut.Close()
	b.in, b.out, b.replies = in, out, bufio.NewReader(in)
	command.ExtraFiles, command.SysProcAttr = []*os.File{theirIn, theirOut}, &syscall.SysProcAttr{Setpgid: true}
	b.must(command.Start())
	tb.Cleanup(func() {
		_ = syscall.Kill(-command.Process.Pid, syscall.SIGKILL) // its helpers too, which write in its folder
		_, _, _ = command.Wait(), in.Close(), out.Close()
	})
	var opened struct{ TargetID, SessionID string }
	b.call("Target.createTarget", object{"url": "about:blank"}, &opened)
	b.call("Target.attachToTarget", object{"targetId": opened.TargetID, "flatten": true}, &opened)
	b.session = opened.SessionID
	b.call("Runtime.enable", nil, nil)
	b.call("Log.enable", nil, nil)
	b.Resize(1280, 900)
	return b
}

// Resize sets the size of the window, in pixels.
func (b *Browser) Resize(width, height int) {
	b.call("Emulation.setDeviceMetricsOverride", object{"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false}, nil)
}

// Visit goes to a page, and waits until it has loaded.
func (b *Browser) Visit(url string) {
	b.tb.Helper()
	b.call("Page.navigate", object{"url": url}, nil)
	b.Await(`document.readyState == "complete"`)
}

// Follow clicks the first link that a CSS selector finds, and waits for its page.
func (b *Browser) Follow(selector string) {
	b.tb.Helper()
	b.Await(fmt.Sprintf(`document.querySelector(%q)`, selector))
	b.Eval(fmt.Sprintf(`window.left = true, document.querySelector(%q).dispatchEvent(new MouseEvent("click"))`, selector), nil)
	b.Await(`!window.left && document.readyState == "complete"`)
}

// Eval runs JavaScript in the page, and decodes its value into result unless that is nil.
func (b *Browser) Eval(expression string, result any) {
	b.tb.Helper()
	b.must(b.eval(expression, result))
}

// Await waits until a JavaScript expression is true.
func (b *Browser) Await(expression string) {
	b.tb.Helper()
	testenv.Eventually(b.tb, expression, func() (holds bool) {
		time.Sleep(20 * time.Millisecond)
		return b.eval("!!("+expression+")", &holds) == nil && holds // it fails while one page gives way to the next
	})
}

// Screenshot returns the whole page as a PNG.
func (b *Browser) Screenshot() []byte {
	var shot struct{ Data []byte }
	b.call("Page.captureScreenshot", object{"captureBeyondViewport": true}, &shot)
	return shot.Data
}

func (b *Browser) eval(expression string, result any) error {
	var reply struct {
		Result           struct{ Value json.RawMessage }
		ExceptionDetails json.RawMessage
	}
	switch err := b.try("Runtime.evaluate", object{"expression": expression, "returnByValue": true}, &reply); {
	case err != nil || result == nil && reply.ExceptionDetails == nil:
		return err
	case reply.ExceptionDetails != nil:
		return fmt.Errorf("%s threw %s", expression, reply.ExceptionDetails)
	}
	return json.Unmarshal(reply.Result.Value, result)
}

type object map[string]any

func (b *Browser) call(method string, params object, result any) {
	b.tb.Helper()
	b.must(b.try(method, params, result))
}

// try makes a call, and takes note of the events that come before its reply.
func (b *Browser) try(method string, params object, result any) error {
	b.calls++
	request, err := json.Marshal(struct {
		ID      int    `json:"id"`
		Session string `json:"sessionId,omitempty"`
		Method  string `json:"method"`
		Params  object `json:"params,omitempty"`
	}{b.calls, b.session, method, params})
	b.must(err)
	_, err = b.out.Write(append(request, 0))
	b.must(err)
	b.must(b.in.SetReadDeadline(time.Now().Add(2 * time.Minute)))
	for {
		text, err := b.replies.ReadString(0)
		b.must(err)
		var reply struct {
			ID                    int
			Method                string
			Params, Result, Error json.RawMessage
		}
		b.must(json.Unmarshal([]byte(strings.TrimSuffix(text, "\x00")), &reply))
		switch {
		case reply.Method == "Runtime.consoleAPICalled" || reply.Method == "Runtime.exceptionThrown" || reply.Method == "Log.entryAdded":
			b.Console = append(b.Console, string(reply.Params))
		case reply.ID != b.calls:
		case reply.Error != nil:
			return fmt.Errorf("%s: %s", method, reply.Error)
		case result == nil:
			return nil
		default:
			return json.Unmarshal(reply.Result, result)
		}
	}
}

func (b *Browser) must(err error) {
	b.tb.Helper()
	if err != nil {
		b.tb.Fatal("browser: ", err)
	}
}
