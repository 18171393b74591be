package app

import (
	"os"
	"path/filepath"
	"runtime"
)

const plainDrawing = "WEBKIT_DISABLE_DMABUF_RENDERER"

// drawPlainlyWithoutACard keeps WebKitGTK from emulating a graphics card, which starts slower and takes far more memory.
func drawPlainlyWithoutACard() {
	if _, chosen := os.LookupEnv(plainDrawing); chosen || runtime.GOOS != "linux" {
		return
	}
	for _, card := range []string{"/dev/dri/renderD*", "/dev/nvidia0", "/dev/dxg"} {
		if found, _ := filepath.Glob(card); found != nil {
			return
		}
	}
	_ = os.Setenv(plainDrawing, "1")
	// GTK and WebKit would each still load the emulator into this process, only to ask it which card there is.
	_ = os.Setenv("GDK_GL", "disable")
	_ = os.Setenv("WEBKIT_WEB_RENDER_DEVICE_FILE", "/dev/dri/none")
}
