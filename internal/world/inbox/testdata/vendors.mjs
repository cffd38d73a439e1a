// Sends one message of each kind through the vendors' own clients to the catch
// that the arguments name, and fails if a client does not accept the answer.
import assert from "node:assert/strict";
import sendgrid from "@sendgrid/mail";
import FormData from "form-data";
import Mailgun from "mailgun.js";
import nodemailer from "nodemailer";
import postmark from "postmark";
import { Resend } from "resend";
import twilio from "twilio";

const [api, smtp] = process.argv.slice(2);
const base = `http://${api}`, from = "shop@example.test", to = "a@example.test";

const resend = new Resend("re_made_up", { baseUrl: base });
assert.ok((await resend.emails.send({ from, to, subject: "Resend", html: "<p>Your code is 1001</p>" })).data.id);
assert.equal((await resend.batch.send([{ from, to: [to], subject: "Resend batch", text: "Your code is 1002" }])).data.data.length, 1);

sendgrid.setApiKey("SG.made-up");
sendgrid.client.setDefaultRequest("baseUrl", base);
assert.equal((await sendgrid.send({ from, to, subject: "SendGrid", text: "Your code is 1003" }))[0].statusCode, 202);
await sendgrid.send({ from, to, templateId: "d-1", dynamicTemplateData: { code: "1004" } });
await sendgrid.send({ from, to, templateId: "legacy", substitutions: { code: "1005" } });

const stamps = new postmark.ServerClient("made-up", { useHttps: false, requestHost: api });
assert.equal((await stamps.sendEmail({ From: from, To: to, Subject: "Postmark", TextBody: "Your code is 1006" })).ErrorCode, 0);
assert.ok((await stamps.sendEmailWithTemplate({ From: from, To: to, TemplateAlias: "t", TemplateModel: { code: "1007" } })).MessageID);
assert.equal((await stamps.sendEmailBatch([{ From: from, To: to, Subject: "Batch", HtmlBody: "<b>Your code is 1008</b>" }])).length, 1);
assert.equal((await stamps.sendEmailBatchWithTemplates([{ From: from, To: to, TemplateId: 1, TemplateModel: { code: "1009" } }])).length, 1);

// Every request of this client is sent to the catch in place of the service.
const requests = new twilio.RequestClient();
const httpClient = { request: (options) => requests.request({ ...options, uri: base + new URL(options.uri).pathname }) };
const phone = twilio("AC" + "0".repeat(32), "made-up", { httpClient });
assert.match((await phone.messages.create({ from: "+12025550199", to: "+12025550100", body: "Your code is 1010" })).sid, /^SM/);
await phone.messages.create({ from: "+12025550199", to: "+12025550100", contentSid: "HX1", contentVariables: '{"1":"1011"}' });
await assert.rejects(phone.verify.v2.services("VA1").verifications.create({ to: "+12025550100", channel: "sms" }), /Twilio Verify/);

const mailgun = new Mailgun(FormData).client({ username: "api", key: "made-up", url: base });
await assert.rejects(mailgun.messages.create("example.test", { from, to, text: "x" }), (e) => e.status === 400 && /SMTP/.test(e.details));

const [host, port] = smtp.split(":");
await nodemailer.createTransport({ host, port, auth: { user: "a", pass: "b" } }).sendMail({
  from, to, subject: "Grüße", text: "Your code is 1012", html: '<img src="cid:logo"><p>Your code is 1012</p>',
  attachments: [{ filename: "logo.png", content: "x", cid: "logo" }, { filename: "receipt.pdf", content: "x" }],
});
