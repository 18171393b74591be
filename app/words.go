package app

// Words are what the window's own dialogs say. The interface sends them in its language.
type Words struct {
	QuitTitle     string `json:"quitTitle"`
	QuitRuns      string `json:"quitRuns"`
	QuitSchedules string `json:"quitSchedules"`
	QuitQuestion  string `json:"quitQuestion"`
	Yes           string `json:"yes"`
	No            string `json:"no"`
	SaveAs        string `json:"saveAs"`
	Workflows     string `json:"workflows"`
}

// untilTold is enough to ask before quitting, should the interface never load.
var untilTold = Words{QuitTitle: "Troupe", QuitQuestion: "Quit, and stop the runs and schedules?", Yes: "Yes", No: "No"}

// SetWords changes the language of the window's own dialogs.
func (d *Desktop) SetWords(words Words) { d.told.Store(&words) }

func (d *Desktop) words() *Words {
	if words := d.told.Load(); words != nil {
		return words
	}
	return &untilTold
}
