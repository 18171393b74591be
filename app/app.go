// Package app is the Wails shell: the window, its menus and its native dialogs, around backend/service.
package app

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/signal"
	"strings"
	"sync"
	"syscall"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
	"github.com/wailsapp/wails/v2/pkg/options/linux"
	"github.com/wailsapp/wails/v2/pkg/options/mac"
	"github.com/wailsapp/wails/v2/pkg/runtime"

	"troupe/app/menubar"
	"troupe/backend/service"
	"troupe/build"
	"troupe/frontend"
)

type shell struct {
	services *service.Services
	desktop  *Desktop
	// open waits for start-up, because generating the bindings runs main too.
	open func() error
	// failure is why the data folder did not open.
	failure chan error
	stopped sync.Once
}

// Run shows the window, and returns when it has closed.
func Run() error {
	drawPlainlyWithoutACard()
	services := service.New("")
	s := &shell{
		services: services,
		desktop:  &Desktop{runs: services.Runs},
		open:     sync.OnceValue(services.Open),
		failure:  make(chan error, 1),
	}
	err := wails.Run(&options.App{
		Title:            "Troupe",
		Width:            width,
		Height:           height,
		MinWidth:         1100,
		MinHeight:        700,
		Menu:             menubar.Initial(),
		AssetServer:      &assetserver.Options{Assets: frontend.Files(), Middleware: s.onceOpen},
		Bind:             append(services.Bound(), s.desktop, &Types{}),
		ErrorFormatter:   formatError,
		OnStartup:        s.start,
		OnDomReady:       fitScreen,
		OnBeforeClose:    s.staysOpen,
		OnShutdown:       s.stop,
		DragAndDrop:      &options.DragAndDrop{EnableFileDrop: true},
		Linux:            &linux.Options{Icon: build.Icon, ProgramName: "troupe", WebviewGpuPolicy: linux.WebviewGpuPolicyOnDemand},
		Mac:              &mac.Options{About: &mac.AboutInfo{Title: "Troupe", Message: "Teams of AI agents on a canvas", Icon: build.Icon}},
		BackgroundColour: options.NewRGB(128, 128, 134),
	})
	select {
	case failure := <-s.failure:
		return errors.Join(err, failure)
	default:
		return err
	}
}

const width, height = 1360, 860

// fitScreen fills a screen that is smaller than the window, whose title and menus would lie beyond its edge.
func fitScreen(ctx context.Context) {
	screens, _ := runtime.ScreenGetAll(ctx)
	for _, screen := range screens {
		if screen.IsCurrent && (screen.Size.Width < width || screen.Size.Height < height) {
			runtime.WindowMaximise(ctx)
		}
	}
}

// onceOpen holds the page back until the data folder is open, so that no call comes before it.
func (s *shell) onceOpen(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if s.open() == nil {
			w.Header().Set("Content-Security-Policy", frontend.ContentPolicy)
			next.ServeHTTP(w, r)
		}
	})
}

func (s *shell) start(ctx context.Context) {
	s.desktop.window = ctx
	if err := s.open(); err != nil {
		s.failure <- err
		_, _ = runtime.MessageDialog(ctx, runtime.MessageDialogOptions{
			Type:    runtime.ErrorDialog,
			Title:   "Troupe cannot open its data folder",
			Message: fmt.Sprintf("%v\n\nMend that, or set TROUPE_HOME to another folder, and start Troupe again.", err),
		})
		runtime.Quit(ctx)
		return
	}
	s.services.Subscribe(func(batch service.Batch) { runtime.EventsEmit(ctx, "batch", batch) })
	s.services.RunSchedules()
	go s.quitOnSignal(ctx)
}

// quitOnSignal does not ask, as Wails would: a question would hold up logging out.
func (s *shell) quitOnSignal(ctx context.Context) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	<-signals
	s.stop(ctx)
	os.Exit(0)
}

func (s *shell) staysOpen(ctx context.Context) bool {
	if s.open() != nil {
		return false
	}
	words := s.desktop.words()
	var losses []string
	if s.services.Active() > 0 {
		losses = append(losses, words.QuitRuns)
	}
	if stranded, _ := s.services.Stranded(); stranded > 0 {
		losses = append(losses, words.QuitSchedules)
	}
	if losses == nil {
		return false
	}
	// Linux and Windows label the buttons themselves, and answer Yes or No.
	answer, err := runtime.MessageDialog(ctx, runtime.MessageDialogOptions{
		Type:          runtime.QuestionDialog,
		Title:         words.QuitTitle,
		Message:       strings.TrimSpace(strings.Join(append(losses, words.QuitQuestion), "\n\n")),
		Buttons:       []string{words.Yes, words.No},
		DefaultButton: words.No,
		CancelButton:  words.No,
	})
	return err == nil && answer != "Yes" && answer != words.Yes
}

func (s *shell) stop(context.Context) {
	if s.open() != nil {
		return
	}
	s.stopped.Do(func() {
		if err := s.services.Close(); err != nil {
			fmt.Fprintln(os.Stderr, err)
		}
	})
}

// formatError gives JSON as text, since Wails hands the page only an error's message.
func formatError(err error) any {
	text, _ := json.Marshal(service.ErrorOf(err)) // Strings and numbers always encode.
	return string(text)
}
