#!/usr/bin/env node
import("../packages/create-skillberth/dist/create-skillberth.js");
