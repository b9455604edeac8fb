#!/usr/bin/env node
require("../packages/skillberth/bin/skillberth.cjs");
