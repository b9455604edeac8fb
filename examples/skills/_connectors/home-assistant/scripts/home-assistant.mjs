import { Connector } from "../../../../tools/connector.mjs";

class HomeAssistant extends Connector {
  name = "home-assistant";

  get queueName() {
    return `home-assistant-${new URL(this.setting("HOME_ASSISTANT_URL")).host}`;
  }

  endpoint(path) {
    return {
      url: `${this.setting("HOME_ASSISTANT_URL").replace(/\/$/, "")}/api/${path}`,
      headers: { authorization: `Bearer ${this.setting("HOME_ASSISTANT_TOKEN")}` },
    };
  }

  /** Gives the states that the call changed. */
  call(action, data) {
    if (!/^\w+\.\w+$/.test(action)) throw new Error(`"${action}" is not a domain.service name.`);
    return this.request("POST", `services/${action.replace(".", "/")}`, data);
  }

  /** A notification has no id. */
  async deliver(service, message) {
    await this.call(`notify.${service}`, { message });
    return null;
  }

  /** Times are UTC in one format, so they are in order as text, down to the microsecond. */
  async poll(since) {
    const states = await this.request("GET", "states");
    const events = states
      .filter((state) => since === null || state.last_changed > since)
      .sort((left, right) => (left.last_changed < right.last_changed ? -1 : 1))
      .map(({ entity_id: entity, state, attributes, last_changed: at }) => ({
        id: `${entity}@${at}`,
        channel: entity,
        from: attributes?.friendly_name ?? entity,
        text: state,
        at,
      }));
    return { events, cursor: events.at(-1)?.at ?? since };
  }

  async command(words) {
    const [verb, action = "", data = "{}"] = words;
    return verb === "call"
      ? { changed: await this.call(action, JSON.parse(data)) }
      : super.command(words);
  }
}

await new HomeAssistant().main();
