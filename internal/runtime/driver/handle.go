package driver

// A Handle carries an App inside a public type. That type embeds it, and so shows its
// users none of the App's methods, while this module's packages reach them through [Of].
type Handle struct{ app *App }

// Handle returns a handle on the application.
func (a *App) Handle() Handle { return Handle{a} }

func (h Handle) application() *App { return h.app }

// Of returns the application behind a *tandem.App.
func Of(holder interface{ application() *App }) *App { return holder.application() }
