// The front end of the notebook widget. It shows the live page in a frame, and passes messages on.

/** @param {{model: WidgetModel, el: HTMLElement}} context */
function render({ model, el }) {
  // One widget can be shown in several places, and Python answers the one that was used last.
  const view = Math.random().toString(36);
  const frame = Object.assign(document.createElement("iframe"), {
    title: "lrviz",
    srcdoc: model.get("_page"),
  });
  frame.style.cssText = "width: 100%; height: 620px; border: 0";
  /** @param {MessageEvent} event */
  const toKernel = ({ source, data }) => {
    if (source === frame.contentWindow) model.send({ view, events: data.events });
  };
  /** @param {{view: string}} message @param {DataView[]} buffers */
  const toFrame = (message, [{ buffer, byteOffset, byteLength }]) => {
    const update = message.view === view && buffer.slice(byteOffset, byteOffset + byteLength);
    frame.contentWindow?.postMessage({ update }, "*");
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
