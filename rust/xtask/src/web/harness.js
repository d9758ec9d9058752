const log = console.log;
console.log = console.warn = console.error = (...parts) =>
	parts.map((part) => part?.stack?.replaceAll("\n", "") ?? part).join(" ").split("\n").forEach((line) => log("page: " + line));

const frames = new MessageChannel();
const waiting = [];
frames.port1.onmessage = () => waiting.shift()(performance.now());
window.requestAnimationFrame = (frame) => {
	waiting.push(frame);
	frames.port2.postMessage(null);
};
