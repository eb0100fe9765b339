// A post or a message that is being written survives a reload.
const box = document.querySelector("textarea[data-kept]");
if (box) {
  const key = box.form.action, address = new URL(location);
  if (address.searchParams.has("sent")) {
    localStorage.removeItem(key);
    address.searchParams.delete("sent");
    history.replaceState(null, "", address);
  }
  box.value ||= localStorage.getItem(key) ?? "";
  box.oninput = () => localStorage.setItem(key, box.value);
  // A second tap must not send it twice.
  box.form.onsubmit = ({ submitter }) => { submitter.disabled = true; };
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
}
