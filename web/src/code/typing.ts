import { EditorView } from "@codemirror/view";

/** Left to itself, Chrome keeps the colour of replaced text in a style attribute, which the security policy refuses. */
export const typingOverSelection = EditorView.domEventHandlers({
  beforeinput: ({ inputType, data }, view) => {
    const { state } = view;
    const { from, to, empty } = state.selection.main;
    if (inputType !== "insertText" || data === null || empty || state.readOnly) return false;
    const typing = () =>
      state.update(state.replaceSelection(data), { userEvent: "input.type", scrollIntoView: true });
    const handlers = state.facet(EditorView.inputHandler);
    if (!handlers.some((handle) => handle(view, from, to, data, typing))) view.dispatch(typing());
    return true;
  },
  compositionstart: (_, view) => {
    const { state } = view;
    if (!state.selection.main.empty && !state.readOnly) view.dispatch(state.replaceSelection(""));
  },
});
