// The front end of the notebook widget. It shows the live page in a frame, and passes messages on.

/** @param {{model: WidgetModel, el: HTMLElement}} context */
function render({ model, el }) {
  // One widget can be shown in several places, and Python answers the one that was used last.
  const view = Math.random().toString(36);
  const frame = Object.assign(document.createElement("iframe"), {
    title: "lrviz",
    srcdoc: model.get("_page"),
  });
  // The page sets the height again once it is live.
  frame.style.cssText = "width: 100%; height: 620px; border: 0";
  /** @param {MessageEvent} event */
  const toKernel = ({ source, data }) => {
    if (source === frame.contentWindow) model.send({ view, events: data.events });
  };
  /** @param {WidgetMessage} message @param {DataView[]} buffers */
  const toFrame = (message, [part]) => {
    const update = part?.buffer.slice(part.byteOffset, part.byteOffset + part.byteLength);
    frame.contentWindow?.postMessage(message.view === view ? { ...message, update } : {}, "*");
  };
  addEventListener("message", toKernel);
  model.on("msg:custom", toFrame);
  el.append(frame);
  return () => {
    removeEventListener("message", toKernel);
    model.off("msg:custom", toFrame);
  };
}

export default { render };
