#!/usr/bin/env node
import "../packages/skillberth/dist/skillberth.js";
