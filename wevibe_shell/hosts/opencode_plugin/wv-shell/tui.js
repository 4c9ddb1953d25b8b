// wv's review dialog, in the terminal interface of OpenCode 1 and 2.
import { startReview } from "./review.js"

async function version1({ ui, renderer, state, lifecycle }) {
  const show = (render) =>
    new Promise((done) => {
      const answer = (value) => (done(value), ui.dialog.clear())
      ui.dialog.replace(() => render(answer), () => done())
      ui.dialog.setSize("xlarge")
    })
  const screen = {
    renderer,
    select: (title, options) => show((answer) => ui.DialogSelect({ title, options, onSelect: (it) => answer(it.value) })),
    prompt: (title) => show((onConfirm) => ui.DialogPrompt({ title, onConfirm })),
    clear: () => ui.dialog.clear(),
    toast: (message) => ui.toast({ message }),
  }
  lifecycle.onDispose(startReview(screen, state.path.directory || process.cwd()))
}

function version2({ ui, renderer, data }) {
  const screen = {
    renderer,
    select(title, options) {
      const answer = ui.dialog.select({ title, options })
      ui.dialog.set({ size: "xlarge" })
      return answer
    },
    prompt: (title) => ui.dialog.prompt({ title }),
    clear: () => ui.dialog.clear(),
    toast: (message) => ui.toast.show({ message }),
  }
  return startReview(screen, data.location.default().directory)
}

export default { id: "wv-review", tui: version1, setup: version2 }
